#include "tests/chaos/simulated_agent.hpp"

#include <spdlog/spdlog.h>

#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/files/dependency_watch.hpp"
#include "runtime/wire/order_commands.hpp"
#include "tests/chaos/patterns.hpp"

namespace weft::test {
namespace {

wire::Hello hello_of(const Node& node, const std::string& alias, std::uint32_t process) {
  wire::Hello hello;
  hello.set_node(node.name);
  hello.set_alias(alias);
  hello.mutable_transfer_endpoint()->set_port(process);
  return hello;
}

}  // namespace

SimulatedAgent::SimulatedAgent(World& world, InvariantChecker& checker, const Grant& grant, int job,
                               std::uint32_t process)
    : world_(&world),
      checker_(&checker),
      node_(grant.node),
      grant_(grant),
      job_(job),
      uplink_(hello_of(world.scenario.platform.nodes[node_], grant.alias, process), process, world.timing,
              world.now) {}

void SimulatedAgent::receive(const wire::Envelope& envelope) {
  if (world_->now < frozen_until_) return;
  watch();
  uplink_.receive(envelope);
  const auto end = uplink_.lease_end();
  if (!end || has_lapsed_) return;
  lease_end_ = end;
  for (Process& process : running_) process.extension_end = *end + process.patience;
}

void SimulatedAgent::kill_if(const std::function<bool(const Process&)>& is_target) {
  running_.remove_if([&](const Process& process) {
    if (!is_target(process)) return false;
    checker_->on_process_killed(process.task, node_);
    return true;
  });
}

void SimulatedAgent::die() {
  kill_if([](const Process&) { return true; });
  checker_->on_local_disk_lost(node_);
}

void SimulatedAgent::leave() {
  if (std::exchange(is_leaving_, true)) return;
  held_.clear();
  checker_->on_local_disk_lost(node_);
  for (Process& process : running_) stop(process);
}

void SimulatedAgent::watch() {
  const auto is_due = [&](const Process& process) {
    return process.patience > Seconds{0} && process.extension_end <= world_->now;
  };
  if (std::ranges::any_of(running_, is_due)) ++(*world_->tally)["patience ran out"];
  has_lapsed_ |= lease_end_.value_or(kNever) <= world_->now || std::ranges::any_of(running_, is_due);
  if (has_lapsed_)
    kill_if([&](const Process& process) { return process.patience == Seconds{0} || is_due(process); });
}

bool SimulatedAgent::is_cut_off() const {
  return world_->now < world_->inbound_blocked_until[node_] ||
         world_->now < world_->outbound_blocked_until[node_];
}

void SimulatedAgent::inject_faults() {
  const Seconds now = world_->now;
  if (world_->injects("agent frozen", 0.001))
    frozen_until_ = later(frozen_until_, now + Seconds(30 * world_->random.fraction()));
  if (world_->injects("node failing every task", 0.001)) broken_until_ = now + Seconds(60);
  if (!disk_.empty() && world_->injects("local file vanished", 0.001)) {
    const auto file = std::next(disk_.begin(), world_->random.below(disk_.size()));
    checker_->on_copy_vanished(file->first);
    disk_.erase(file);
  }
}

void SimulatedAgent::rejoin() {
  watch();
  if (std::exchange(has_lapsed_, false)) lease_end_.reset();
  held_.clear();
  transfers_.clear();
  unsent_.Clear();
  wire::Hello kept = holdings_.begin_incarnation();
  for (const Process& process : running_) kept.add_attempts(process.order.output_plan().attempt());
  uplink_.begin_incarnation(world_->now, kept);
}

void SimulatedAgent::advance_processes() {
  for (Process& process : running_) {
    if (process.end <= world_->now) finish(process);
  }
  std::erase_if(running_, [&](const Process& process) { return process.end <= world_->now; });
  start_or_return_held();
}

void SimulatedAgent::advance(const All& all) {
  const Seconds now = world_->now;
  watch();
  inject_faults();
  for (Process& process : running_) {
    if (process.order.has_checkpoint() && world_->random.below(16) == 0) save_state(process);
  }
  if (now < frozen_until_) return;
  has_lapsed_ |= uplink_.has_given_up(now) && !uplink_.has_new_coordinator();
  if (has_lapsed_ || uplink_.has_new_coordinator()) rejoin();
  if (lease_end_) advance_processes();
  std::erase_if(transfers_, [&](const Transfer& transfer) { return advance(transfer, all); });
  if (is_leaving_ && running_.empty()) {
    uplink_.leave(now);
    frozen_until_ = kNever;
  }
  while (const auto order = is_leaving_ ? std::nullopt : uplink_.take_order(now)) obey(*order);
  holdings_.take_unsent(*unsent_.mutable_reports());
  if (unsent_.reports().ByteSizeLong() > 0 && !is_leaving_) uplink_.post(std::exchange(unsent_, {}));
  for (wire::Envelope& envelope : uplink_.take_due(now))
    world_->send({node_, true, job_, std::move(envelope)});
}

void SimulatedAgent::obey(const wire::ToAgent& order) {
  if (order.has_orders()) return carry_out(order.orders());
  if (order.has_stop()) {
    for (Process& process : running_) stop(process);
    return;
  }
  // The next job makes node-local files again.
  wire::FromAgent saved;
  saved.set_saved("");
  uplink_.post(saved);
}

SimulatedAgent::Process* SimulatedAgent::find(const wire::AttemptId& id) {
  const auto found = std::ranges::find_if(running_, [&](const Process& process) {
    return process.order.task() == id.task() && process.order.attempt() == id.attempt();
  });
  return found == running_.end() ? nullptr : &*found;
}

/// Other tasks may just as well end in time.
void SimulatedAgent::stop(Process& process) {
  process.end = sooner(process.end, world_->now + Seconds(process.order.has_checkpoint() ? 3 : 0));
  process.is_stopped = process.order.has_checkpoint() || world_->random.below(2) == 0;
  if (process.order.has_checkpoint()) save_state(process);
}

void SimulatedAgent::save_state(Process& process) {
  // Each state differs from all others.
  world_->shared_disk.write(process.order.updates(0),
                            {process.number, true, static_cast<int>(++(*world_->tally)["state saved"])});
  process.has_saved_state = true;
}

void SimulatedAgent::require_outputs_with_state(const wire::StartTask& order) const {
  const bool has_state = world_->shared_disk.stat(order.updates(0)).has_value();
  if (has_state) ++(*world_->tally)["checkpoint resumed"];
  for (const std::string& path : order.outputs()) {
    // weft cannot know of an output that was deleted before it had looked at what a lost attempt left.
    if (has_state && world_->deleted_files.contains(path)) continue;
    require(is_node_local(path) || world_->shared_disk.stat(path).has_value() == has_state, order.name(),
            "finds only one of its checkpoint and " + path);
  }
}

void SimulatedAgent::adopt(const wire::Orders& orders) {
  const wire::Adoption& adoption = orders.adoption();
  // An Epoch names that folder by its own number.
  const bool is_new =
      std::exchange(coordinator_, std::stoi(adoption.output_folder())) != std::stoi(adoption.output_folder());
  holdings_.adopt(adoption, orders.time() - (world_->now + run_clock_offset_).count());
  kill_if([&](const Process& process) {
    const bool is_adopted = wire::adopted_id(adoption, process.order.output_plan().attempt()) != nullptr;
    if (!is_adopted) ++(*world_->tally)["attempt not adopted"];
    return !is_adopted;
  });
  for (Process& process : running_) {
    const wire::AttemptId& id = *wire::adopted_id(adoption, process.order.output_plan().attempt());
    process.order.set_task(id.task());
    process.order.set_attempt(id.attempt());
    ++(*world_->tally)[is_new ? "attempt outlived its coordinator" : "attempt rode out a silence"];
  }
  (*world_->tally)["report kept for a return"] += adoption.attempts_size() - std::ssize(running_);
  unsent_.mutable_reports()->set_has_adopted(true);
}

void SimulatedAgent::carry_out(const wire::Orders& orders) {
  if (orders.has_adoption()) adopt(orders);
  holdings_.on_orders(orders);
  for (const wire::Patience& order : orders.patience()) {
    if (Process* const process = find(order.attempt())) {
      process->patience = Seconds(order.seconds());
      process->extension_end = lease_end_.value_or(Seconds{0}) + process->patience;
    }
  }
  for (const wire::AttemptId& id : orders.stops()) {
    if (Process* const process = find(id)) stop(*process);
  }
  for (const wire::CheckpointOrder& order : orders.checkpoints()) {
    if (Process* const process = find(order.attempt())) stop(*process);
  }
  run_clock_offset_ = Seconds(orders.time()) - world_->now;
  std::erase_if(transfers_, [&](const Transfer& transfer) {
    const bool is_lost = std::ranges::count(orders.lost_sources(), transfer.order.source()) > 0;
    if (is_lost) report(transfer, "it is lost");
    return is_lost;
  });
  for (const std::string& path : orders.removals()) {
    spdlog::info("{:.2f} s: node {} removes {}", world_->now.count(), index_of(node_), path);
    disk_.erase(path);
  }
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
  const TaskId task = checker_->task_numbered(coordinator_, order.task());
  if (!order.refusal().empty() && !is_declined(order)) {
    world_->has_stale_files = true;
    wire::AttemptReport report;
    AttemptEnded& ended = *report.mutable_ended();
    ended.set_task(order.task());
    ended.set_attempt(order.attempt());
    set_outcome(ended, Outcome::refused);
    report.mutable_observed();
    ended.set_end((world_->now + run_clock_offset_).count());
    return holdings_.on_ended(order, std::move(report));
  }
  const Node& node = world_->scenario.platform.nodes[node_];
  Seconds length = checker_->entry(task).step.estimate.at_unit_speed.value_or(Seconds{1}) / node.speed;
  // It goes on from its checkpoint.
  if (order.has_checkpoint() && world_->shared_disk.stat(order.updates(0))) length /= 8;
  running_.push_back(
      {order, task, checker_->on_process_started(task, node_, order, disk_),
       world_->now + (length * world_->scenario.stretch * std::exp(0.5 * world_->random.normal()))});
  require_room();
  if (order.script().empty() || is_declined(order)) return;
  if (checker_->entry(task).step.rules().speculates && world_->injects("task lagged", 0.4))
    running_.back().end += length * 4 + Seconds(30 * world_->random.fraction());
  running_.back().backup.emplace(world_->shared_disk, digests_, ".weft", order.output_plan()).move_aside();
  if (order.has_checkpoint()) require_outputs_with_state(order);
  for (const std::string& path : order.outputs()) {
    if (std::ranges::count(order.updates(), path) > 0) continue;
    const bool is_clear =
        is_node_local(path) ? order.clears_local() || !disk_.contains(path) : !world_->shared_disk.stat(path);
    require(is_clear || !world_->scenario.workflow.graph.is_plain(), order.name(),
            "finds what an earlier attempt left");
    write(path, {running_.back().number, false});
  }
}

void SimulatedAgent::require_room() const {
  Resources used{.cores = 0};
  for (const Process& process : running_) {
    const Step& step = checker_->entry(process.task).step;
    used += {.cores = process.order.cores(), .gpus = step.needs.gpus};
    require(step.nodes == grant_.nodes, process.order.name(), "runs in a job with another number of nodes");
  }
  require(grant_.each.covers(used), world_->scenario.platform.nodes[node_].name,
          "runs more than its job has room for");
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
  const bool has_failed = outcome == Outcome::exit_status || outcome == Outcome::stopped;
  observed.set_has_checkpoint(has_failed && process.has_saved_state);
  const Content content{process.number, true, checker_->source_version_of(process.number)};
  for (const std::string& path : process.order.outputs()) {
    if (std::ranges::count(process.order.updates(), path) > 0) {
      // The program removes its checkpoint when it is done.
      if (!has_failed) world_->shared_disk.remove(path);
      continue;
    }
    has_failed ? void(disk_.erase(path)) : write(path, content);
    if (!is_node_local(path) || outcome != Outcome::success) continue;
    observed.add_outputs()->set_path(path);
    observed.mutable_outputs()->rbegin()->set_version(content.digest());
  }
  if (has_failed && !observed.has_checkpoint())
    return process.backup->put_back(KeptFiles::Kind::half_written, observed);
  outcome == Outcome::success ? process.backup->keep_new(observed) : process.backup->keep_iteration(observed);
}

void SimulatedAgent::finish(Process& process) {
  const wire::StartTask& order = process.order;
  const bool must_fail = process.is_stopped || (order.script() == "fail" && !is_declined(order)) ||
                         world_->now < sooner(broken_until_, world_->faults_end) ||
                         world_->injects("task failed", 0.03);
  const bool succeeds = checker_->on_process_ended(process.task, node_, disk_, !must_fail) && !must_fail;
  wire::AttemptReport report;
  AttemptEnded& ended = *report.mutable_ended();
  ended.set_task(order.task());
  ended.set_attempt(order.attempt());
  set_outcome(ended, process.is_stopped ? Outcome::stopped : Outcome::exit_status);
  if (succeeds) report_outcome(order, world_->shared_disk, report);
  finish_files(process, report);
  ended.set_exit_code(succeeds ? 0 : 1);
  ended.set_end((world_->now + run_clock_offset_).count());
  holdings_.on_ended(order, std::move(report));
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
  spdlog::info("{:.2f} s: node {} {} {}", world_->now.count(), index_of(node_), is_gone ? "misses" : "gets",
               transfer.order.path());
  report(transfer, is_gone ? "no such file" : "", is_gone);
  return true;
}

void SimulatedAgent::report(const Transfer& transfer, const std::string& error, bool is_gone) {
  wire::FetchEnded& ended = *unsent_.mutable_reports()->add_fetched();
  ended.set_file(transfer.order.file());
  ended.set_source(transfer.order.source());
  ended.set_error(error);
  ended.set_is_gone_at_source(is_gone);
  holdings_.on_fetched(ended);
}

}  // namespace weft::test
