#include "runtime/coordinator/plan_encoding.hpp"

#include <ranges>

#include "base/os/stopwatch.hpp"

namespace weft {

namespace {

void encode_task(const Task& task, const RerunDecision& rerun_decision, journal::Planned::Task& entry) {
  entry.set_name(task.name);
  entry.set_rerun_decision(static_cast<std::uint32_t>(rerun_decision.kind));
  if (rerun_decision.kind != RerunDecision::Kind::runs)
    entry.set_state(static_cast<std::uint32_t>(rerun_decision.state));
  if (rerun_decision.reason != kNoResultYet) entry.set_reason(rerun_decision.reason);
  entry.set_iterations_done(rerun_decision.iterations_done);
  entry.set_starts_over(rerun_decision.starts_over);
  entry.set_is_expanded(task.is_expanded);
}

void set_slot(const Slot& slot, journal::Planned::Task& entry) {
  entry.set_node(index_of(slot.node));
  entry.set_start(slot.start.count());
  entry.set_end(slot.end.count());
}

}  // namespace

journal::Record rerun_decisions_record(const DynamicWorkflow& dynamic_workflow,
                                       const std::map<TaskId, ExpansionInput>& expansion_inputs) {
  const Workflow& whole = dynamic_workflow.whole();
  journal::Record record;
  record.mutable_planned()->set_unix_time(os::unix_now().count());
  for (const TaskId id : whole.tasks.ids()) {
    encode_task(whole.tasks[id], dynamic_workflow.rerun_decisions()[id],
                *record.mutable_planned()->add_tasks());
  }
  for (const auto& [task, expansion_input] : expansion_inputs)
    *record.mutable_planned()->mutable_tasks(static_cast<int>(task))->mutable_expansion_input() = {
        expansion_input.begin(), expansion_input.end()};
  return record;
}

journal::Record growth_record(const DynamicWorkflow& dynamic_workflow, const DynamicWorkflow::Growth& growth,
                              const engine::ReplanResult& replanned, const TaskNumbering& numbering) {
  const Workflow& whole = dynamic_workflow.whole();
  journal::Record record;
  std::map<TaskId, journal::Grown::Expanded*> entries;
  const auto entry_of = [&](TaskId task) {
    journal::Grown::Expanded*& entry = entries[task];
    if (entry == nullptr) entry = record.mutable_grown()->add_expanded();
    entry->set_task(index_of(numbering.in_left({task})));
    entry->set_name(whole.tasks[task].name);
    return entry;
  };
  for (const TaskId task : growth.splicing.expanded) entry_of(task);
  for (const auto& [task, expansion_input] : growth.splicing.taken)
    *entry_of(task)->mutable_expansion_input() = {expansion_input.begin(), expansion_input.end()};
  for (std::size_t task = index_of(growth.first); task < whole.tasks.size(); ++task) {
    journal::Planned::Task& entry = *record.mutable_grown()->add_tasks();
    encode_task(whole.tasks[static_cast<TaskId>(task)],
                dynamic_workflow.rerun_decisions()[static_cast<TaskId>(task)], entry);
    // A task that ended at once was never placed.
    const Slot& slot = replanned.schedule[numbering.in_left({static_cast<TaskId>(task)})];
    if (slot.start.count() >= 0) set_slot(slot, entry);
  }
  return record;
}

void add_plan(journal::Record& record, const Costs& costs, const Plan& plan, const Agents& agents,
              Seconds startup) {
  journal::Planned& planned = *record.mutable_planned();
  planned.set_algorithm(plan.algorithm);
  planned.set_makespan(plan.makespan.count());
  planned.set_lower_bound(plan.lower_bound.count());
  for (const std::string& caveat : plan.caveats) planned.add_caveats(caveat);
  if (plan.range) {
    planned.set_low_makespan(plan.range->low.count());
    planned.set_high_makespan(plan.range->high.count());
  }
  planned.set_basis(plan.basis);
  planned.set_startup_seconds(startup.count());
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    journal::Planned::Node& entry = *planned.add_nodes();
    entry.set_name(node.name);
    entry.set_cores(node.capacity.cores);
    entry.set_speed(node.speed);
    entry.set_pid(agents.hello(id).pid());
  }
  std::uint32_t next = 0;
  for (journal::Planned::Task& entry : *planned.mutable_tasks()) {
    if (entry.rerun_decision() == static_cast<std::uint32_t>(RerunDecision::Kind::up_to_date)) continue;
    set_slot(plan.schedule[TaskId{next++}], entry);
  }
}

void add_further_nodes(journal::Record& record, const JobKinds& kinds) {
  auto node = static_cast<int>(kinds.own_nodes);
  for (const JobKind& kind : kinds.kinds) {
    for (int left = kind.most_jobs * kind.nodes; left > 0; --left)
      record.mutable_planned()->mutable_nodes(node++)->set_partition(kind.name);
  }
}

}  // namespace weft
