#pragma once

#include <map>
#include <string>

#include "weft/model/objectives.hpp"
#include "weft/model/tariff.hpp"

namespace weft {

/// What a run's journal says of money.
struct Ledger {
  /// One job's time on one node.
  struct Holding {
    double hourly = 0;
    Billing billing;
    Seconds start{0};
    std::optional<Seconds> end;
  };
  struct SharePrice {
    Tariff tariff;
    Billing billing;
    int cores = 1;
  };

  /// Made before the first task started. Empty if nothing had a price or a failure rate.
  std::optional<Score> predicted;
  Objectives objectives;
  /// Empty unless the user named one.
  std::string platform_file;
  /// Of all its coordinators.
  Seconds startups{0};
  /// By job and node. A coordinator that follows another in one job goes on with its holdings.
  std::map<std::pair<std::string, std::string>, Holding> holdings;
  /// By node, for tasks that are jobs of their own.
  std::map<std::string, SharePrice> share_prices;

  void release_all(Seconds now) {
    for (auto& [key, holding] : holdings) holding.end = holding.end.value_or(now);
  }
};

}  // namespace weft
