#pragma once

#include <map>
#include <string>

#include "weft/model/objectives.hpp"
#include "weft/model/tariff.hpp"

namespace weft {

/// The prices and allocations in a run's journal, from which its cost is computed.
struct Ledger {
  /// The time for which one job held one node.
  struct Holding {
    double hourly = 0;
    Billing billing;
    Seconds start{0};
    std::optional<Seconds> end;
  };
  /// The price of a node for a task that is a job of its own.
  struct SharePrice {
    Tariff tariff;
    Billing billing;
    int cores = 1;
  };

  /// The prediction from before the first task started. Empty if nothing had a price or a failure rate.
  std::optional<Score> predicted;
  Objectives objectives;
  /// Empty unless the user named a platform file.
  std::string platform_file;
  /// The total start-up time of all the run's coordinators.
  Seconds startups{0};
  /// The key is the job and the node. A coordinator that succeeds another in the same job continues its
  /// holdings.
  std::map<std::pair<std::string, std::string>, Holding> holdings;
  /// The key is the node's name.
  std::map<std::string, SharePrice> share_prices;

  void release_all(Seconds now) {
    for (auto& [key, holding] : holdings) holding.end = holding.end.value_or(now);
  }
};

}  // namespace weft
