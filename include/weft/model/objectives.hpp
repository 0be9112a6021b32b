#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft {

/// What a plan is judged by. Less is better in each.
struct Score {
  Seconds makespan{0};
  double cost = 0;
  /// The expected number of machine failures. A product of reliabilities would round to zero.
  double risk = 0;

  double reliability() const { return std::exp(-risk); }
  /// In makespan and cost.
  bool covers(const Score& other) const { return makespan <= other.makespan && cost <= other.cost; }
  bool dominates(const Score& other) const { return covers(other) && !other.covers(*this); }
};

/// What the user asks of a run.
struct Objectives {
  std::optional<Seconds> deadline;
  std::optional<double> max_cost;
  std::optional<double> min_reliability;

  bool any() const { return deadline || max_cost || min_reliability; }
  double max_risk() const { return -std::log(min_reliability.value_or(0)); }
  bool are_met_by(const Score& score) const { return excess(score) == 0; }
  /// Of plans that meet them, the cheaper under a deadline and else the faster. Of others, the nearer.
  bool prefers(const Score& one, const Score& other) const;
  /// What is left of them.
  Objectives after(Seconds time, double cost) const;

 private:
  /// The sum of the shares by which it misses each.
  double excess(const Score& score) const;
};

/// For how long nodes are paid.
enum class BillingMode : std::uint8_t {
  /// Each until the run has no more use for it, and the first until the end.
  until_spare,
  whole_run,
  /// Each task pays for its own share while it runs.
  by_task,
};

/// The side of a plan that concerns money and failures.
struct PlanCost {
  Objectives objectives;
  BillingMode billing_mode = BillingMode::until_spare;
  Score score;
  /// Tasks keep off these for the sake of the terms.
  std::vector<NodeId> excluded;
};

std::string cost_text(double cost);
/// It never rounds up.
std::string reliability_text(double reliability);

}  // namespace weft
