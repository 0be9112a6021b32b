#include "weft/model/objectives.hpp"

#include <tuple>

#include <fmt/core.h>

namespace weft {
namespace {

double share_over(double value, double limit) {
  constexpr double kRounding = 1e-9;
  return value <= limit * (1 + kRounding) ? 0 : (value - limit) / std::max(limit, kRounding);
}

}  // namespace

double Objectives::excess(const Score& score) const {
  return (deadline ? share_over(score.makespan.count(), deadline->count()) : 0) +
         (max_cost ? share_over(score.cost, *max_cost) : 0) + share_over(score.risk, max_risk());
}

bool Objectives::prefers(const Score& one, const Score& other) const {
  const auto rank = [&](const Score& score) {
    const double time = score.makespan.count();
    return std::tuple(excess(score), deadline ? score.cost : time, deadline ? time : score.cost);
  };
  return rank(one) < rank(other);
}

Objectives Objectives::after(Seconds time, double cost) const {
  Objectives left = *this;
  if (deadline) left.deadline = later(*deadline - time, Seconds{0});
  if (max_cost) left.max_cost = std::max(*max_cost - cost, 0.0);
  return left;
}

std::string cost_text(double cost) {
  const int decimals = cost > 0 ? std::clamp(3 - static_cast<int>(std::floor(std::log10(cost))), 0, 9) : 0;
  return fmt::format("{:.{}f}", cost, decimals);
}

std::string reliability_text(double reliability) {
  return fmt::format("{:g}", std::floor(reliability * 1e4) / 1e4);
}

}  // namespace weft
