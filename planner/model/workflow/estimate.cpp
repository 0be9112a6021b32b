#include "weft/model/workflow/estimate.hpp"

namespace weft {

double Estimate::shared_spread() const {
  constexpr double kOfGuess = 1.8;
  constexpr double kOfStated = 0.3;
  if (learned) return learned->shared_spread;
  return is_guess() ? kOfGuess : kOfStated;
}

double Estimate::own_spread() const {
  constexpr double kOfGuess = 0.7;
  constexpr double kOfStated = 0.3;
  if (learned) return learned->own_spread;
  return is_guess() ? kOfGuess : kOfStated;
}

}  // namespace weft
