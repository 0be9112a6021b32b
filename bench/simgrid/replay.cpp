#include "bench/simgrid/replay.hpp"

#include <map>
#include <set>

#include <simgrid/s4u.hpp>

#include "planner/engine/state/run_queues.hpp"

namespace weft::bench {
namespace {

namespace s4u = simgrid::s4u;

constexpr double kFlopsAtUnitSpeed = 1e9;

/// Each node has a full-duplex link to one switch.
PerNode<s4u::Host*> build_star(const Platform& platform) {
  s4u::NetZone* const zone = s4u::create_star_zone("star");
  PerNode<s4u::Host*> hosts;
  for (const Node& node : platform.nodes) {
    s4u::Host* const host = zone->create_host(node.name, node.speed * kFlopsAtUnitSpeed)->seal();
    const s4u::Link* const link =
        zone->create_split_duplex_link(node.name + "-link", platform.network.bandwidth.bytes_per_second)
            ->set_latency(platform.network.latency.count() / 2)
            ->seal();
    zone->add_route(host->get_netpoint(), nullptr, nullptr, nullptr,
                    {{link, s4u::LinkInRoute::Direction::UP}}, true);
    hosts.add(host);
  }
  zone->seal();
  return hosts;
}

class Activities {
 public:
  Activities(const Costs& costs, const Simulation& run) : hosts_(build_star(costs.platform())) {
    add_tasks(costs, run.schedule);
    add_transfers(costs.workflow(), run);
    for (const TaskId task : costs.tasks()) {
      for (const FileId file : costs.workflow().inputs_of(task)) {
        if (const auto copy = copies_.find({file, run.schedule[task].node}); copy != copies_.end())
          order(copy->second, tasks_[task]);
      }
    }
  }

  void start() const {
    for (const s4u::ExecPtr& task : tasks_) task->vetoable_start();
    for (const auto& [copy, transfer] : copies_) transfer->vetoable_start();
  }

  bool have_all_ended() const {
    return std::ranges::all_of(
        tasks_, [](const s4u::ExecPtr& task) { return task->get_state() == s4u::Activity::State::FINISHED; });
  }

 private:
  /// SimGrid refuses a dependency that it already has.
  template <class Activity>
  void order(const Activity& first, const s4u::ActivityPtr& then) {
    if (ordered_.emplace(first.get(), then.get()).second) first->add_successor(then);
  }

  void add_tasks(const Costs& costs, const Schedule& schedule) {
    for (const TaskId task : costs.tasks()) {
      const Seconds launch = kLaunchCost * costs.platform().nodes[schedule[task].node].speed;
      const Seconds work = costs.workflow().step_of(task).estimate.at_unit_speed.value_or(kGuessedEstimate);
      tasks_.add(s4u::Exec::init()->set_flops_amount((launch + work).count() * kFlopsAtUnitSpeed));
    }
    std::vector<TaskId> by_start = costs.graph().task_order();
    engine::sort_by_start(by_start, schedule);
    PerNode<s4u::ExecPtr> previous(costs.node_count());
    for (const TaskId task : by_start) {
      if (const s4u::ExecPtr before = std::exchange(previous[schedule[task].node], tasks_[task]))
        order(before, tasks_[task]);
      for (const Edge& edge : costs.graph().parents(task)) order(tasks_[edge.parent], tasks_[task]);
    }
    for (const TaskId task : by_start) tasks_[task]->set_host(hosts_[schedule[task].node]);
  }

  void add_transfers(const Workflow& workflow, const Simulation& run) {
    std::map<Seconds, s4u::CommPtr> arrivals;
    for (const Simulation::Transfer& transfer : run.transfers) {
      const s4u::CommPtr comm = s4u::Comm::sendto_init()->set_payload_size(transfer.size.count);
      if (const auto source = copies_.find({transfer.file, transfer.from}); source != copies_.end())
        order(source->second, comm);
      order(tasks_[workflow.files[transfer.file].writer.value_or(TaskId{})], comm);
      // It waits for the transfer whose end made room for it.
      if (const auto ahead = arrivals.find(transfer.start); ahead != arrivals.end())
        order(ahead->second, comm);
      comm->set_source(hosts_[transfer.from])->set_destination(hosts_[transfer.to]);
      copies_[{transfer.file, transfer.to}] = comm;
      arrivals.try_emplace(transfer.end, comm);
    }
  }

  PerNode<s4u::Host*> hosts_;
  PerTask<s4u::ExecPtr> tasks_;
  std::map<std::pair<FileId, NodeId>, s4u::CommPtr> copies_;
  std::set<std::pair<s4u::Activity*, s4u::Activity*>> ordered_;
};

}  // namespace

Seconds replay_in_simgrid(const Costs& costs, const Simulation& run) {
  xbt_log_control_set("root.thres:warning");
  const s4u::Engine engine("replay");
  // Plain max-min sharing: a platform's rates are already those that a transfer gets.
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
  const Activities activities(costs, run);
  activities.start();
  engine.run();
  if (!activities.have_all_ended()) throw std::logic_error("SimGrid did not end every task");
  return Seconds(s4u::Engine::get_clock());
}

}  // namespace weft::bench
