#pragma once

#include "planner/engine/dispatch/dispatch_policy.hpp"
#include "planner/engine/elastic/provisioner.hpp"
#include "planner/engine/recovery.hpp"
#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {

/// Asks for a new plan when one is due, and puts it into effect.
class PlanUpdater {
 public:
  PlanUpdater(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles,
              const Recovery& recovery, const DispatchPolicy& policy, Provisioner& provisioner)
      : state_(&state),
        placer_(&placer),
        ready_(&ready),
        throttles_(&throttles),
        recovery_(&recovery),
        policy_(&policy),
        provisioner_(&provisioner) {}

  std::optional<ReplanInput> input_if_due(Seconds now);
  std::optional<Replan> on_replanned(const ReplanResult& result, Seconds now);
  /// Plans the rest of the run at once, after it has gained tasks or nodes.
  ReplanResult plan_afresh(Seconds now);

 private:
  /// Gives the number of tasks that it moved. Those that have started since the snapshot stay where they are.
  std::size_t adopt(const ReplanResult& result);

  EngineState* state_;
  Placer* placer_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  const Recovery* recovery_;
  const DispatchPolicy* policy_;
  Provisioner* provisioner_;
  std::size_t recoveries_at_snapshot_ = 0;
};

}  // namespace weft::engine
