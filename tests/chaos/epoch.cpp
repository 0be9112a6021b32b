#include "tests/chaos/epoch.hpp"

#include "runtime/coordinator/encoding.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

constexpr Seconds kStep{0.25};
/// Far longer than any scenario takes on one node.
constexpr Seconds kTimeToFinish{20'000};

std::vector<std::string> names_in(const Platform& platform) {
  std::vector<std::string> names;
  for (const Node& node : platform.nodes) names.push_back(node.name);
  return names;
}

void require_same(const RunStatus& kept, const RunStatus& read) {
  for (const TaskId task : kept.tasks.ids()) {
    require(read.tasks.contains(task) && read.tasks[task].state == kept.tasks[task].state &&
                read.tasks[task].attempts.size() == kept.tasks[task].attempts.size(),
            kept.tasks[task].name, "is not in the journal as it happened");
  }
}

}  // namespace

Epoch::Epoch(World& world, Referee& referee, SimulatedJournal& journal, int number)
    : world_(&world),
      referee_(&referee),
      journal_(&journal),
      number_(number),
      sessions_(names_in(world.scenario.platform), world.timing) {
  for (const NodeId node : world.scenario.platform.nodes.ids()) Epoch::restart(node);
}

void Epoch::restart(NodeId node) {
  if (world_->strikes("agent not starting", 0.1)) return;
  ++processes_;
  agents_.try_emplace(processes_, *world_, *referee_, node, number_, processes_);
}

void Epoch::strike_nodes() {
  World& world = *world_;
  for (const NodeId node : world.scenario.platform.nodes.ids()) {
    if (!world.strikes("partition", 0.003)) continue;
    const Seconds end = world.now + Seconds(30 * world.random.fraction());
    const std::uint32_t ways = world.random.below(4);
    if (ways != 0) world.deaf_until[node] = end;
    if (ways != 1) world.mute_until[node] = end;
  }
  for (auto agent = agents_.begin(); agent != agents_.end();) {
    const bool dies = world.strikes("agent killed", 0.0015);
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
  strike_nodes();
  for (const Letter& letter : world.take_arrivals()) {
    if (letter.is_for_coordinator && has_coordinator && letter.epoch == number_)
      sessions_.receive(letter.envelope, world.now);
    for (auto& [process, agent] : agents_) {
      if (!letter.is_for_coordinator && agent.node() == letter.node) agent.receive(letter);
    }
  }
  for (auto& [process, agent] : agents_) agent.advance(agents_);
  if (has_coordinator) sessions_.check(world.now);
}

RunState Epoch::coordinate(const Workspace& workspace, journal::Medium& record_file,
                           const TaskResults::Scope& scope) {
  World& world = *world_;
  journal::Writer writer(*journal_, journal_->open());
  writer.add(journal::opened_record(""));
  writer.commit();
  const Resumption resumption(std::make_shared<Workflow>(world.scenario.workflow), workspace, scope);
  DynamicWorkflow& dynamic_workflow = dynamic_workflow_.emplace(
      resumption.workflow(), resumption.decisions().rerun_decisions, DynamicWorkflow::Surroundings{});
  ResultKeeper results(resumption, record_file, {fmt::format("{:04}", number_)});
  referee_->on_workflow(dynamic_workflow.whole());
  const Workflow& rest = dynamic_workflow.left();
  journal::Record planned = rerun_decisions_record(dynamic_workflow, resumption.expansion_inputs());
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
  // All that is left may be skipped at once.
  if (coordinator.is_done()) coordinator.act(Seconds{0});
  for (const Seconds start = world.now; !coordinator.is_done(); advance_world(true)) {
    if (world.strikes("coordinator killed", 0.002)) throw Crash();
    if (world.strikes("run cancelled", 0.0005)) coordinator.on_stop_request("", world.now - start);
    // It may be busy while its roster goes on.
    if (world.random.below(8) == 0) continue;
    while (const auto event = sessions_.take_event()) coordinator.on_event(*event, world.now - start);
    if (world.strikes("coordinator stalled", 0.01)) {
      for (const Seconds end = world.now + Seconds(30 * world.random.fraction()); world.now < end;)
        advance_world(true);
    }
    coordinator.act(world.now - start);
  }
  // Its agents are gone before it undoes what they left.
  world.has_lost_reports |= !workspace.record->open_attempts().empty();
  if (!workspace.record->open_attempts().empty()) leave_agents_alone();
  results.finish(coordinator.ending().state == RunState::succeeded);
  writer.end(coordinator.ending().state, "");
  require_same(writer.status(), journal_->read());
  return writer.status().state;
}

void Epoch::leave_agents_alone() {
  for (const Seconds end = world_->now + world_->timing.silence(); world_->now < end;) advance_world(false);
}

}  // namespace weft::test
