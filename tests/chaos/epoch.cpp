#include "tests/chaos/epoch.hpp"

#include <fmt/core.h>

#include "runtime/coordinator/plan_encoding.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

constexpr Seconds kStep{0.25};
/// This is far longer than any scenario takes on one node.
constexpr Seconds kTimeToFinish{20'000};

void require_same(const RunStatus& kept, const RunStatus& read) {
  for (const TaskId task : kept.tasks.with_placeholders().ids()) {
    require(read.tasks.with_placeholders().contains(task) &&
                read.tasks[task].state == kept.tasks[task].state &&
                read.tasks[task].attempts.size() == kept.tasks[task].attempts.size(),
            kept.tasks[task].name, "is not in the journal as it happened");
  }
}

}  // namespace

Epoch::Epoch(World& world, InvariantChecker& checker, SimulatedJournal& journal, int number)
    : world_(&world), checker_(&checker), journal_(&journal), number_(number), sessions_(world.timing) {
  for (const Node& node : world.scenario.platform.nodes) Epoch::restart(sessions_.add_node(node.name));
}

void Epoch::restart(NodeId node) {
  if (world_->injects("agent not starting", 0.1)) return;
  ++processes_;
  agents_.try_emplace(processes_, *world_, *checker_, node, number_, processes_);
}

void Epoch::inject_node_faults() {
  World& world = *world_;
  for (const NodeId node : world.scenario.platform.nodes.ids()) {
    if (!world.injects("partition", 0.003)) continue;
    const Seconds end = world.now + Seconds(30 * world.random.fraction());
    const std::uint32_t directions = world.random.below(4);
    if (directions != 0) world.inbound_blocked_until[node] = end;
    if (directions != 1) world.outbound_blocked_until[node] = end;
  }
  for (auto agent = agents_.begin(); agent != agents_.end();) {
    const bool dies = world.injects("agent killed", 0.0015);
    if (dies) agent->second.kill_tasks();
    agent = dies ? agents_.erase(agent) : std::next(agent);
  }
}

void Epoch::advance_world(bool has_coordinator) {
  World& world = *world_;
  world.now += kStep;
  require(world.now < world.faults_end + kTimeToFinish, "the run",
          "does not finish though the faults have stopped");
  if (has_coordinator) {
    for (auto& [node, envelope] : sessions_.take_due(world.now))
      world.send({node, false, number_, std::move(envelope)});
  }
  inject_node_faults();
  for (const Packet& packet : world.take_arrivals()) {
    if (packet.is_for_coordinator && has_coordinator && packet.epoch == number_)
      sessions_.receive(packet.envelope, world.now);
    for (auto& [process, agent] : agents_) {
      if (!packet.is_for_coordinator && agent.node() == packet.node) agent.receive(packet);
    }
  }
  for (auto& [process, agent] : agents_) agent.advance(agents_);
  if (has_coordinator) sessions_.check(world.now);
}

RunState Epoch::coordinate(const Workspace& workspace, journal::Medium& record_file,
                           const TaskResults::Scope& scope) {
  World& world = *world_;
  journal::Writer writer(*journal_, journal_->open());
  // A seed must give the same journal in every process, and at any time.
  journal::Record opened = journal::opened_record("");
  opened.mutable_opened()->set_pid(1);
  opened.mutable_opened()->set_host("head");
  opened.mutable_opened()->set_unix_time(1);
  writer.add(opened);
  writer.commit();
  const Resumption resumption(std::make_shared<Workflow>(world.scenario.workflow), workspace, scope);
  DynamicWorkflow& dynamic_workflow = dynamic_workflow_.emplace(
      resumption.workflow(), resumption.decisions().by_task, DynamicWorkflow::Surroundings{});
  ResultKeeper results(resumption, record_file, {fmt::format("{:04}", number_)});
  checker_->on_workflow(dynamic_workflow.whole());
  const Workflow& rest = dynamic_workflow.left();
  journal::Record planned = rerun_decisions_record(dynamic_workflow, resumption.expansion_inputs());
  planned.mutable_planned()->set_unix_time(1);
  if (rest.tasks.empty()) {
    writer.add(planned);
    writer.end(RunState::succeeded, "");
    return RunState::succeeded;
  }

  for (const Seconds start = world.now; world.now < start + Seconds{2}; advance_world(true)) {
    while (sessions_.take_event()) {
    }
  }
  const Costs costs(rest, world.scenario.platform);
  const Plan plan = make_plan(costs, {"heft"});
  add_plan(planned, costs, plan, *this, Seconds{0});
  writer.add(planned);
  Coordinator coordinator(dynamic_workflow, results, costs, plan, *this, writer,
                          {world.scenario.policy, world.timing, std::launch::deferred});
  // It is done from the start if all the remaining tasks are skipped.
  if (coordinator.is_done()) coordinator.act(Seconds{0});
  for (const Seconds start = world.now; !coordinator.is_done(); advance_world(true)) {
    if (world.injects("coordinator killed", 0.002)) throw Crash();
    if (world.injects("run cancelled", 0.0005)) coordinator.on_stop_request("", world.now - start);
    // Sometimes the coordinator is too busy to take events, while the agents' sessions go on.
    if (world.random.below(8) == 0) continue;
    while (const auto event = sessions_.take_event()) coordinator.on_event(*event, world.now - start);
    if (world.injects("coordinator stalled", 0.01)) {
      for (const Seconds end = world.now + Seconds(30 * world.random.fraction()); world.now < end;)
        advance_world(true);
    }
    coordinator.act(world.now - start);
  }
  // The agents must be gone before their unfinished attempts are undone.
  world.has_lost_reports |= !workspace.record->open_attempts().empty();
  if (!workspace.record->open_attempts().empty()) wait_out_agents();
  results.finish(coordinator.ending().state == RunState::succeeded);
  writer.end(coordinator.ending().state, "");
  require_same(writer.status(), journal_->read());
  return writer.status().state;
}

void Epoch::wait_out_agents() {
  for (const Seconds end = world_->now + world_->timing.silence(); world_->now < end;) advance_world(false);
}

}  // namespace weft::test
