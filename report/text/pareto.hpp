#pragma once

#include "weft/tradeoff/pareto.hpp"

namespace weft::report {

/// A Pareto front, with the inputs that gave it. Its plans are shown numbered from 1.
struct Pareto {
  const Costs* costs = nullptr;
  TradeOff trade_off;
  std::string platform;
  std::string algorithm;
  std::vector<std::string> caveats;
};

/// Unless `all` is set, only a sample of a long front is listed.
std::string pareto_text(const Pareto& pareto, bool all);
std::string pareto_json(const Pareto& pareto);
std::string pareto_page(const Pareto& pareto);

}  // namespace weft::report
