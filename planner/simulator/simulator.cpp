#include "weft/simulator/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <stdexcept>
#include <unordered_map>

#include "base/random.hpp"
#include "planner/engine/engine.hpp"
#include "planner/model/deployments.hpp"
#include "planner/simulator/shared_links.hpp"
#include "planner/simulator/simulated_queue.hpp"
#include "planner/status/failures.hpp"

namespace weft {
namespace {

/// A scenario's shares of skips and failures, and its fractions of an iteration, are spread evenly over a
/// sweep.
Outcome outcome_on(const BranchScenario& scenario, const Workflow& workflow, const StartAttempt& start) {
  constexpr double kGoldenRatio = std::numbers::phi;
  const TaskId task = start.attempt.task;
  const double place = std::fmod(0.5 + (index_of(task) * kGoldenRatio), 1);
  const Role role = workflow.tasks[task].role;
  if (role == Role::sweep) return Outcome::success;
  if (role != Role::subworkflow_end && place < scenario.skipped) return Outcome::declined;
  if (role != Role::subworkflow_start && 1 - place <= scenario.failed) return Outcome::exit_status;
  return role == Role::work && start.iteration + place < scenario.iterations ? Outcome::again
                                                                             : Outcome::success;
}

class World {
 public:
  World(const Costs& costs, const Plan& plan, const SimulationOptions& options)
      : costs_(&costs),
        options_(&options),
        engine_(costs, plan, {.policy = options.policy, .further_jobs = options.further_jobs}),
        queue_(options),
        links_(costs),
        deployments_(costs),
        hosts_(costs.node_count()),
        hindrances_(costs.platform().transfer_cpu_seconds_per_byte > 0 ? costs.task_count() : 0),
        result_{.schedule = Schedule(costs.task_count()),
                .tasks = PerTask<Simulation::OfTask>(costs.task_count())} {
    const std::vector<Slowdown>& slowdowns = options.conditions.slowdowns;
    for (std::size_t index = 0; index < slowdowns.size(); ++index)
      expect(slowdowns[index].time, Kind::slowdown, index);
    for (const NodeLoss& loss : options.conditions.losses)
      expect(loss.time, Kind::node_is_lost, index_of(loss.node));
    if (options.policy == Policy::adaptive) expect(Seconds{0}, Kind::tick);
  }

  Simulation run() && {
    for (obey_engine(); !engine_.finished(); obey_engine()) {
      now_ = std::min({events_.empty() ? kNever : events_.top().time, links_.next_end(), engine_.next_wake(),
                       queue_.next_start()});
      if (now_ == kNever) throw std::logic_error("the simulated run is stuck");
      while (!events_.empty() && events_.top().time <= now_) {
        const Event event = events_.top();
        events_.pop();
        handle(event);
      }
      while (links_.next_end() <= now_) end_transfer(links_.take_next());
      queue_.start_due_jobs(engine_, now_);
    }
    result_.makespan = now_;
    result_.jobs = queue_.finish(now_);
    PerTask<TaskState> states;
    for (const Simulation::OfTask& task : result_.tasks) states.add(task.state);
    result_.succeeded = is_success(costs_->workflow(), states);
    return std::move(result_);
  }

 private:
  enum class Kind : std::uint8_t {
    slowdown,
    attempt_is_stopped,
    attempt_ends,
    flow_begins,
    transfer_ends,
    replan_ends,
    tick,
    node_is_lost
  };
  struct Event {
    Seconds time;
    Kind kind;
    std::uint64_t subject;

    auto operator<=>(const Event&) const = default;
  };
  struct Draw {
    double factor = 1;
    bool fails = false;
  };
  struct Host {
    /// The shares of the node's speed that a slowdown leaves it, and that transfers leave to its tasks.
    double own_share = 1;
    double tasks_share = 1;
    int busy_cores = 0;
  };

  void expect(Seconds time, Kind kind, std::uint64_t subject = 0) { events_.push({time, kind, subject}); }

  void handle(const Event& event) {
    switch (event.kind) {
      case Kind::slowdown:
        return slow_down(options_->conditions.slowdowns[event.subject]);
      case Kind::attempt_is_stopped:
        return end_attempt(static_cast<TaskId>(event.subject), event.time, true);
      case Kind::attempt_ends:
        return end_attempt(static_cast<TaskId>(event.subject), event.time, false);
      case Kind::flow_begins:
        return begin_flow(event.subject);
      case Kind::node_is_lost:
        return lose(static_cast<NodeId>(event.subject));
      case Kind::transfer_ends:
        return end_transfer(event.subject);
      case Kind::replan_ends:
        if (const auto replan = engine_.on_replanned(replan_, now_)) result_.replans.push_back(*replan);
        return;
      case Kind::tick:
        engine_.on_tick(now_);
        // Ticks grow apart with the run, so that a long one needs few.
        return expect(now_ + later(engine_.tick_interval(now_), now_ * 0.002), Kind::tick);
    }
  }

  void obey_engine() {
    obey(engine_.decide(now_));
    if (engine_.stranded_task()) {
      engine_.on_stop();
      obey(engine_.decide(now_));
    }
    for (const NodeId node : links_.settle(now_)) share_processors(node);
    if (options_->policy != Policy::adaptive || !options_->replans) return;
    if (const auto input = engine_.replan_input_if_due(now_)) {
      replan_ = engine::plan_the_rest(*input);
      expect(now_ + engine::likely_replan_time(*costs_), Kind::replan_ends);
    }
  }

  void obey(const Commands& commands) {
    for (const auto& command : commands)
      std::visit([this](const auto& any) { this->obey_one(any); }, command);
  }

  Draw draw_for(Attempt attempt) const {
    const Conditions& conditions = options_->conditions;
    const double noise =
        conditions.noise.value_or(costs_->workflow().step_of(attempt.task).estimate.own_spread());
    if (noise == 0 && conditions.failure_chance == 0) return {};
    const std::uint64_t name = (std::uint64_t{index_of(attempt.task)} << 16U) + attempt.number;
    Random random(Random(conditions.seed).bits() ^ Random(name).bits());
    const double factor = std::exp(noise * random.normal());
    if (random.fraction() >= conditions.failure_chance) return {factor};
    return {factor * random.fraction(), true};
  }

  double stretch_of(TaskId task, NodeId node, double share) const {
    const Estimate& estimate = costs_->workflow().step_of(task).estimate;
    return Corrections::stretch(estimate, estimate.busy(), costs_->platform().nodes[node].speed, 1 / share);
  }

  void obey_one(const StartAttempt& start) {
    const TaskId task = start.attempt.task;
    const Host& host = hosts_[start.node];
    const double factor =
        draw_for(start.attempt).factor * stretch_of(task, start.node, host.own_share * host.tasks_share);
    Seconds expected = costs_->run_time(task, start.node);
    for (const NodeId partner : start.partners) expected = later(expected, costs_->run_time(task, partner));
    if (!start.partners.empty()) result_.schedule.partners[task] = start.partners;
    Seconds end = now_ + expected + ((expected - costs_->launch_cost()) * (factor - 1));
    if (!costs_->graph().is_plain() || costs_->workflow().step_of(task).unusual_rules)
      end = take_detour(start, end);
    result_.tasks[task] = {TaskState::running, start.attempt.number, start.iteration};
    result_.schedule[task] = {start.node, start.iteration > 1 ? result_.schedule[task].start : now_, end};
    expect(end, Kind::attempt_ends, index_of(task));
    if (hindrances_.empty()) return;
    hindrances_[task] =
        (end - now_) * (1 - (stretch_of(task, start.node, host.own_share) /
                             stretch_of(task, start.node, host.own_share * host.tasks_share)));
    occupy(start.node, costs_->needs(task).cores);
  }

  /// Gives the time at which this attempt ends, from the time at which all its expected iterations would.
  Seconds take_detour(const StartAttempt& start, Seconds end) {
    const TaskId task = start.attempt.task;
    const Estimate& estimate = costs_->workflow().step_of(task).estimate;
    const BranchScenario scenario = estimate.scenario(options_->conditions.scenario);
    const Outcome outcome = outcome_on(scenario, costs_->workflow(), start);
    deployments_.deploy(task, start.node, now_);
    const Seconds wait = later(deployments_.ready_at(task, start.node) - now_, Seconds{0});
    detours_[task] = {outcome, wait};
    const double iterations = costs_->workflow().tasks[task].role == Role::work ? 1 : scenario.iterations;
    const Seconds length = (end - now_) * scenario.stretch * iterations /
                           (estimate.scenario().iterations * estimate.scenario().stretch);
    return now_ + wait + (outcome == Outcome::declined ? costs_->launch_cost() : length);
  }

  double busy_share_of(NodeId node) const {
    return 1.0 * hosts_[node].busy_cores / costs_->platform().nodes[node].capacity.cores;
  }

  /// Transfers have two threads, against which a task keeps a third of its core.
  void occupy(NodeId node, int cores) {
    hosts_[node].busy_cores += cores;
    links_.allow_load(node, 1 - (busy_share_of(node) / 3));
  }

  void share_processors(NodeId node) {
    Host& host = hosts_[node];
    const double share =
        host.busy_cores == 0 ? 1 : std::clamp((1 - links_.load_on(node)) / busy_share_of(node), 1.0 / 3, 1.0);
    const double before = std::exchange(host.tasks_share, share);
    if (share == before) return;
    for (const Attempt attempt : engine_.running_on(node))
      hindrances_[attempt.task] +=
          change_speed(attempt.task, host.own_share * before, host.own_share * share);
  }

  /// Gives the delay.
  Seconds change_speed(TaskId task, double before, double after) {
    Slot& slot = result_.schedule[task];
    const Seconds delay =
        (slot.end - now_) * ((stretch_of(task, slot.node, after) / stretch_of(task, slot.node, before)) - 1);
    slot.end = later(slot.end + delay, now_);
    expect(slot.end, Kind::attempt_ends, index_of(task));
    return delay;
  }

  void obey_one(const StopAttempt& stop) {
    result_.schedule[stop.attempt.task].end = now_;
    expect(now_, Kind::attempt_is_stopped, index_of(stop.attempt.task));
  }

  void obey_one(const FinishTask& finished) {
    result_.tasks[finished.task].state = finished.state;
    if (result_.tasks[finished.task].attempts == 0)
      result_.schedule[finished.task] = {engine_.state().queues.node_of(finished.task), now_, now_};
  }

  /// In the papers, an edge's files arrive as one.
  Payload edge_carrying(const StartTransfer& transfer) const {
    const TaskId writer = costs_->workflow().files[transfer.file].writer.value_or(TaskId{});
    const std::span<const Edge> edges = costs_->graph().parents(transfer.reader);
    const auto edge = std::ranges::lower_bound(edges, writer, {}, &Edge::parent);
    const bool is_direct = edge != edges.end() && edge->parent == writer;
    return is_direct ? costs_->moved(*edge) : Payload{1, static_cast<double>(transfer.size.count)};
  }

  void obey_one(const StartTransfer& transfer) {
    const std::uint64_t tag = next_tag_++;
    transfers_.emplace(tag,
                       Simulation::Transfer{transfer.file, transfer.from, transfer.to, transfer.size, now_});
    const Wire& wire = costs_->network().wire(transfer.from, transfer.to);
    if (costs_->model() == CostModel::classic) {
      expect(now_ + wire.time_for(edge_carrying(transfer)), Kind::transfer_ends, tag);
    } else if (transfer.size.count == 0) {
      expect(now_ + Seconds(wire.seconds_per_file), Kind::transfer_ends, tag);
    } else {
      expect(now_ + Seconds(wire.seconds_per_file), Kind::flow_begins, tag);
    }
  }

  void obey_one(const AskForJob& ask) { queue_.add(ask, now_); }

  void obey_one(const EndJob& end) {
    queue_.remove(end.node, now_);
    drop_transfers_of(end.node);
  }

  static void obey_one(const auto& /*only_for_the_record*/) {}

  void begin_flow(std::uint64_t tag) {
    const auto entry = transfers_.find(tag);
    if (entry != transfers_.end())
      links_.add(tag, entry->second.from, entry->second.to, static_cast<double>(entry->second.size.count));
  }

  void lose(NodeId node) {
    if (engine_.state().health.state(node) == NodeState::lost) return;
    for (const Attempt attempt : engine_.running_on(node)) {
      Slot& slot = result_.schedule[attempt.task];
      slot.end = now_;
      engine_.on_attempt_ended({attempt, {Outcome::lost_node}, slot.start, now_});
    }
    engine_.on_node_lost(node);
    drop_transfers_of(node);
  }

  void drop_transfers_of(NodeId node) {
    links_.drop_flows_of(node);
    std::erase_if(transfers_, [&](const auto& entry) {
      const Simulation::Transfer& transfer = entry.second;
      if (transfer.from == node) engine_.on_transfer_ended(transfer.file, transfer.to, Arrived::no, now_);
      return transfer.from == node || transfer.to == node;
    });
  }

  void end_attempt(TaskId task, Seconds time, bool is_stopped) {
    const Slot& slot = result_.schedule[task];
    const Attempt attempt{task, result_.tasks[task].attempts};
    // A slowdown leaves the event for the old end behind.
    if (time != slot.end || !engine_.is_running(attempt, slot.node)) return;
    AttemptResult result{draw_for(attempt).fails ? Outcome::exit_status : Outcome::success};
    if (const auto detour = detours_.extract(task)) {
      if (result.outcome == Outcome::success) result.outcome = detour.mapped().first;
      result.hindered = detour.mapped().second;
    }
    if (is_stopped) result.outcome = Outcome::stopped;
    if (!hindrances_.empty()) {
      result.hindered += hindrances_[task];
      occupy(slot.node, -costs_->needs(task).cores);
    }
    engine_.on_attempt_ended({attempt, result, slot.start, slot.end});
  }

  void end_transfer(std::uint64_t tag) {
    if (!transfers_.contains(tag)) return;
    Simulation::Transfer transfer = transfers_.extract(tag).mapped();
    transfer.end = now_;
    ++result_.transfer_count;
    result_.transferred.count += transfer.size.count;
    if (options_->lists_transfers) result_.transfers.push_back(transfer);
    engine_.on_transfer_ended(transfer.file, transfer.to, Arrived::yes, now_);
  }

  void slow_down(const Slowdown& slowdown) {
    const NodeId node = slowdown.node;
    if (slowdown.is_of_link) return links_.scale(node, slowdown.share);
    Host& host = hosts_[node];
    const double before = std::exchange(host.own_share, slowdown.share);
    for (const Attempt attempt : engine_.running_on(node))
      change_speed(attempt.task, before * host.tasks_share, host.own_share * host.tasks_share);
  }

  const Costs* costs_;
  const SimulationOptions* options_;
  engine::Engine engine_;
  SimulatedQueue queue_;
  SharedLinks links_;
  Deployments deployments_;
  /// For each running attempt that will not simply succeed: how it ends, and how long it waits for a set-up.
  std::unordered_map<TaskId, std::pair<Outcome, Seconds>> detours_;
  PerNode<Host> hosts_;
  /// Empty if transfers take no processor time.
  PerTask<Seconds> hindrances_;
  Simulation result_;
  Seconds now_{0};
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::unordered_map<std::uint64_t, Simulation::Transfer> transfers_;
  std::uint64_t next_tag_ = 0;
  engine::ReplanResult replan_;
};

}  // namespace

Simulation simulate(const Costs& costs, const Plan& plan, const SimulationOptions& options) {
  if (options.policy != Policy::adaptive || !plan.order.empty()) return World(costs, plan, options).run();
  // A scheduler's own times ignore shared links, so the run would seem to be off plan.
  Plan timed = plan;
  simulate_times(costs, timed, Policy::fixed);
  return World(costs, timed, options).run();
}

void simulate_times(const Costs& costs, Plan& plan, Policy policy) {
  plan.order = costs.graph().task_order();
  engine::sort_by_start(plan.order, plan.schedule);
  // A plan cannot know which tasks will be skipped or not waited for, so idle nodes must steal work.
  const bool must_adapt = policy == Policy::fixed && !costs.graph().is_plain();
  const SimulationOptions exact{.policy = must_adapt ? Policy::adaptive : policy, .replans = !must_adapt};
  Simulation run = World(costs, plan, exact).run();
  plan.schedule = std::move(run.schedule);
  plan.makespan = run.makespan;
}

}  // namespace weft
