#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft {

/// The measures that a plan is judged by. Less is better in each.
struct Score {
  Seconds makespan{0};
  double cost = 0;
  /// The expected number of machine failures. A product of reliabilities would round to zero.
  double risk = 0;

  double reliability() const { return std::exp(-risk); }
  /// Whether this is at least as good in both makespan and cost.
  bool covers(const Score& other) const { return makespan <= other.makespan && cost <= other.cost; }
  bool dominates(const Score& other) const { return covers(other) && !other.covers(*this); }
};

/// The deadline, budget and minimum reliability that the user has set for a run.
struct Objectives {
  std::optional<Seconds> deadline;
  std::optional<double> max_cost;
  std::optional<double> min_reliability;

  bool any() const { return deadline || max_cost || min_reliability; }
  double max_risk() const { return -std::log(min_reliability.value_or(0)); }
  bool are_met_by(const Score& score) const { return excess(score) == 0; }
  /// Among plans that meet the objectives, it prefers the cheaper if there is a deadline, and else the
  /// faster. Among other plans, it prefers the one that misses by less.
  bool prefers(const Score& one, const Score& other) const;
  /// Gives the objectives that remain after this much time and money is used.
  Objectives after(Seconds time, double cost) const;

 private:
  /// Sums the fractions by which the score misses each objective.
  double excess(const Score& score) const;
};

/// Says for how long nodes are paid for.
enum class BillingMode : std::uint8_t {
  /// Each node is paid for until the run no longer needs it, and the first node until the end.
  until_spare,
  whole_run,
  /// Each task pays for its own share while it runs.
  by_task,
};

/// A plan's cost and risk, and the objectives that it was made for.
struct PlanCost {
  Objectives objectives;
  BillingMode billing_mode = BillingMode::until_spare;
  Score score;
  /// The nodes that the plan leaves unused in order to meet the objectives.
  std::vector<NodeId> excluded;
};

std::string cost_text(double cost);
/// It rounds down, so it never overstates the reliability.
std::string reliability_text(double reliability);

}  // namespace weft
