#include "tests/chaos/simulated_agent.hpp"

#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/files/dependency_watch.hpp"
#include "runtime/wire/order_commands.hpp"
#include "tests/chaos/patterns.hpp"

namespace weft::test {
namespace {

wire::Hello hello_of(const Node& node, std::uint32_t process) {
  wire::Hello hello;
  hello.set_node(node.name);
  hello.mutable_transfer_endpoint()->set_port(process);
  return hello;
}

}  // namespace

SimulatedAgent::SimulatedAgent(World& world, InvariantChecker& checker, NodeId node, int epoch,
                               std::uint32_t process)
    : world_(&world),
      checker_(&checker),
      node_(node),
      epoch_(epoch),
      uplink_(hello_of(world.scenario.platform.nodes[node], process), process, world.timing, world.now) {}

void SimulatedAgent::receive(const Packet& packet) {
  if (packet.epoch == epoch_ && world_->now >= frozen_until_) uplink_.receive(packet.envelope);
}

void SimulatedAgent::kill_tasks() {
  for (const Process& process : std::exchange(running_, {})) checker_->on_process_killed(process.task);
}

bool SimulatedAgent::is_cut_off() const {
  return world_->now < world_->inbound_blocked_until[node_] ||
         world_->now < world_->outbound_blocked_until[node_];
}

void SimulatedAgent::advance(const All& all) {
  const Seconds now = world_->now;
  has_lost_lease_ |= uplink_.lease_end().value_or(Seconds::max()) <= now;
  if (has_lost_lease_) kill_tasks();
  if (world_->injects("agent frozen", 0.001)) frozen_until_ = now + Seconds(30 * world_->random.fraction());
  if (world_->injects("node failing every task", 0.001)) broken_until_ = now + Seconds(60);
  if (!disk_.empty() && world_->injects("local file vanished", 0.001)) {
    const auto file = std::next(disk_.begin(), world_->random.below(disk_.size()));
    checker_->on_copy_vanished(file->first);
    disk_.erase(file);
  }
  if (now < frozen_until_) return;
  if (std::exchange(has_lost_lease_, false) || uplink_.has_given_up(now)) {
    kill_tasks();
    held_.clear();
    transfers_.clear();
    uplink_.begin_incarnation(now);
  }

  for (Process& process : running_) {
    if (process.end <= now) finish(process);
  }
  std::erase_if(running_, [&](const Process& process) { return process.end <= now; });
  start_or_return_held();
  std::erase_if(transfers_, [&](const Transfer& transfer) { return advance(transfer, all); });
  while (const auto order = uplink_.take_order(now)) {
    for (Process& process : running_) process.end = order->has_stop() ? now : process.end;
    if (order->has_orders()) carry_out(order->orders());
  }
  if (unsent_.has_reports()) uplink_.post(std::exchange(unsent_, {}));
  for (wire::Envelope& envelope : uplink_.take_due(now))
    world_->send({node_, true, epoch_, std::move(envelope)});
}

void SimulatedAgent::carry_out(const wire::Orders& orders) {
  run_clock_offset_ = Seconds(orders.time()) - world_->now;
  std::erase_if(transfers_, [&](const Transfer& transfer) {
    const bool is_lost = std::ranges::count(orders.lost_sources(), transfer.order.source()) > 0;
    if (is_lost) report(transfer, "it is lost");
    return is_lost;
  });
  for (const std::string& path : orders.removals()) disk_.erase(path);
  for (const wire::Fetch& fetch : orders.fetches())
    transfers_.push_back({fetch, world_->now + Seconds(2 * world_->random.fraction()),
                          world_->now + (world_->timing.node_timeout * 1.5)});
  for (const wire::StartTask& order : orders.starts()) {
    if (order.lanes() > 0) {
      held_.push_back(order);
    } else {
      start(order);
    }
  }
}

void SimulatedAgent::start_or_return_held() {
  for (const wire::StartTask& order : std::exchange(held_, {})) {
    if (!unsent_.reports().returned().empty() || std::ssize(running_) >= order.lanes()) {
      wire::AttemptId& returned = *unsent_.mutable_reports()->add_returned();
      returned.set_task(order.task());
      returned.set_attempt(order.attempt());
    } else {
      start(order);
    }
  }
}

void SimulatedAgent::start(const wire::StartTask& order) {
  const TaskId task = checker_->task_numbered(order.task());
  if (!order.refusal().empty() && !is_declined(order)) {
    world_->has_stale_files = true;
    wire::AttemptReport& report = *unsent_.mutable_reports()->add_attempts();
    AttemptEnded& ended = *report.mutable_ended();
    ended.set_task(order.task());
    ended.set_attempt(order.attempt());
    set_outcome(ended, Outcome::refused);
    report.mutable_observed();
    return ended.set_end((world_->now + run_clock_offset_).count());
  }
  const Node& node = world_->scenario.platform.nodes[node_];
  const Seconds length = checker_->entry(task).step.estimate.at_unit_speed.value_or(Seconds{1}) / node.speed;
  running_.push_back({order, task, checker_->on_process_started(task, order, disk_),
                      world_->now + (length * std::exp(0.5 * world_->random.normal()))});
  int cores = 0;
  for (const Process& process : running_) cores += process.order.cores();
  require(cores <= node.capacity.cores, node.name, "runs more than it has cores for");
  if (order.script().empty() || is_declined(order)) return;
  running_.back().backup.emplace(world_->shared_disk, digests_, ".weft", order.output_plan()).move_aside();
  for (const std::string& path : order.outputs()) {
    const bool is_clear =
        is_node_local(path) ? order.clears_local() || !disk_.contains(path) : !world_->shared_disk.stat(path);
    require(is_clear || !world_->scenario.workflow.graph.is_plain(), order.name(),
            "finds what an earlier attempt left");
    write(path, {running_.back().number, false});
  }
}

void SimulatedAgent::write(const std::string& path, Content content) {
  is_node_local(path) ? void(disk_[path] = content) : world_->shared_disk.write(path, content);
}

void SimulatedAgent::finish_files(Process& process, wire::AttemptReport& report) {
  const Outcome outcome = outcome_of(report.ended());
  files::Observed& observed = *report.mutable_observed();
  const TaskCommands commands = wire::commands_of(process.order, "/study");
  InputVersions versions(world_->shared_disk, digests_);
  DependencyWatch watch(world_->shared_disk, versions, process.order.input_plan(),
                        {process.order.outputs().begin(), process.order.outputs().end()}, commands, {});
  watch.begin();
  watch.end(observed);
  if (!process.backup) return;
  const bool has_failed = outcome == Outcome::exit_status;
  const Content content{process.number, true, checker_->source_version_of(process.number)};
  for (const std::string& path : process.order.outputs()) {
    has_failed ? void(disk_.erase(path)) : write(path, content);
    if (!is_node_local(path) || outcome != Outcome::success) continue;
    observed.add_outputs()->set_path(path);
    observed.mutable_outputs()->rbegin()->set_version(content.digest());
  }
  if (has_failed) return process.backup->put_back(KeptFiles::Kind::half_written, observed);
  outcome == Outcome::success ? process.backup->keep_new(observed) : process.backup->keep_iteration(observed);
}

void SimulatedAgent::finish(Process& process) {
  const wire::StartTask& order = process.order;
  const bool must_fail = (order.script() == "fail" && !is_declined(order)) ||
                         world_->now < sooner(broken_until_, world_->faults_end) ||
                         world_->injects("task failed", 0.03);
  const bool succeeds = checker_->on_process_ended(process.task, disk_, !must_fail) && !must_fail;
  wire::AttemptReport& report = *unsent_.mutable_reports()->add_attempts();
  AttemptEnded& ended = *report.mutable_ended();
  ended.set_task(order.task());
  ended.set_attempt(order.attempt());
  set_outcome(ended, Outcome::exit_status);
  if (succeeds) report_outcome(order, world_->shared_disk, report);
  finish_files(process, report);
  ended.set_exit_code(succeeds ? 0 : 1);
  ended.set_end((world_->now + run_clock_offset_).count());
}

bool SimulatedAgent::advance(const Transfer& transfer, const All& all) {
  const auto source = all.find(transfer.order.source_endpoint().port());
  if (source == all.end() || source->second.is_cut_off() || is_cut_off() || world_->now < transfer.end) {
    if (world_->now >= transfer.give_up) report(transfer, "nothing came");
    return world_->now >= transfer.give_up;
  }
  const auto file = source->second.disk_.find(transfer.order.path());
  const bool is_gone = file == source->second.disk_.end();
  if (!is_gone) disk_[file->first] = file->second;
  report(transfer, is_gone ? "no such file" : "", is_gone);
  return true;
}

void SimulatedAgent::report(const Transfer& transfer, const std::string& error, bool is_gone) {
  wire::FetchEnded& ended = *unsent_.mutable_reports()->add_fetched();
  ended.set_file(transfer.order.file());
  ended.set_source(transfer.order.source());
  ended.set_error(error);
  ended.set_is_gone_at_source(is_gone);
}

}  // namespace weft::test
