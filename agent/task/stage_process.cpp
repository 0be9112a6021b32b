#include "agent/task/stage_process.hpp"

#include <algorithm>
#include <csignal>

#include <spdlog/spdlog.h>

#include "agent/environment/batch_streams.hpp"
#include "agent/environment/plain_command.hpp"
#include "agent/environment/software.hpp"

namespace weft::agent {
namespace {

/// Processes have this long between SIGTERM and SIGKILL. What a command leaves running, such as the tee of
/// `exec > >(tee x)`, has as long to finish.
constexpr Seconds kGrace{3};

pid_t spawn(const wire::StartTask& order, const os::SpawnOptions& options, const NodeContext& node,
            const CorePool::Reservation& cores) {
  const auto spawn_as = [&](const os::Arguments& command) {
    node.lease->require_held();
    return cores.spawn(command, options);
  };
  const auto plain = as_plain_command(order.script(), *options.environment);
  if (!plain || order.is_step() || has_software(order)) return spawn_as(node.environment.command_for(order));
  try {
    return spawn_as(*plain);
  } catch (const std::system_error&) {
    // Bash can run a script that has no #! line, and gives the usual message for any other error.
    return spawn_as(node.environment.command_for(order));
  }
}

TaskProcesses start(const wire::StartTask& order, const std::vector<std::string>& overrides,
                    NodeContext& node, const CorePool::Reservation& cores, OutputCapture& output) {
  const os::Path folder = node.environment.resolve(order.dir());
  if (!order.dir().empty()) node.files->disk.make_folder(order.dir());
  const std::vector<std::string> variables = node.environment.variables_for(order, folder, overrides);
  KillSwitch kill_switch;
  os::Pipe pipe = os::make_pipe();
  os::set_nonblocking(pipe.read_end);
  os::SpawnOptions options{.environment = &variables,
                           .folder = folder,
                           .input = node.environment.no_input(),
                           .output = pipe.write_end.get(),
                           .errors = pipe.write_end.get(),
                           .own_session = true,
                           .inherited = kill_switch.descriptor()};
  node.lease->require_held();
  const BatchStreams streams(order, node.environment.node(), options);
  output.note_redirection(streams.errors_path(), streams.notice());
  const pid_t leader = spawn(order, options, node, cores);
  output.attach(std::move(pipe.read_end));
  return {leader, std::move(kill_switch)};
}

}  // namespace

StageProcess::StageProcess(const wire::StartTask& order, const std::vector<std::string>& overrides,
                           NodeContext& node, OutputCapture& output, std::optional<LeftoverWriters> writers)
    : output_(&output),
      writers_(writers),
      cores_(node.cores, order.captured().takes_no_core() ? 0 : order.cores()),
      processes_(start(order, overrides, node, cores_, output)),
      memory_watch_(node.memory.get()),
      memory_(memory_watch_->watch(order, processes_.leader())),
      timeout_(order.timeout_seconds()),
      warning_(order.batch().time_warning()),
      // A script needs a moment to set its trap.
      warning_time_(warning_.signal() != 0 && timeout_ > Seconds{0}
                        ? std::max(timeout_ - Seconds(warning_.grace_seconds()), Seconds{1})
                        : Seconds::max()),
      deadline_(timeout_ > Seconds{0} ? timeout_ : Seconds::max()) {
  spdlog::debug("started {}, attempt {}, as pid {}", order.name(), order.attempt(), processes_.leader());
}

void StageProcess::on_exit(const os::Exit& exit) {
  exit_ = exit;
  warning_time_ = Seconds::max();
  memory_watch_->on_exit(*memory_, exit);
  exit_time_ = age_.elapsed();
  // A grace period that SIGTERM began keeps running.
  if (!is_terminated_ || deadline_ == Seconds::max()) deadline_ = exit_time_ + kGrace;
  // As in Slurm, what a script leaves running ends with it.
  if (saver_ && saver_ != Checkpoint::Receiver::all_processes) end_grace();
}

void StageProcess::ask_to_save(const wire::Checkpoint& checkpoint, Seconds grace) {
  if (exit_ || std::exchange(is_terminated_, true)) return;
  saver_ = static_cast<Checkpoint::Receiver>(checkpoint.receiver());
  send(checkpoint);
  warning_time_ = Seconds::max();
  deadline_ = age_.elapsed() + grace;
}

void StageProcess::end_grace() {
  if (!std::exchange(saver_, std::nullopt)) return;
  is_terminated_ = false;
  terminate();
}

void StageProcess::terminate() {
  if (std::exchange(is_terminated_, true)) return;
  processes_.signal(SIGTERM);
  deadline_ = age_.elapsed() + kGrace;
}

std::optional<StageProcess::End> StageProcess::advance() {
  if (age_.elapsed() >= deadline_) end_grace();
  if (exit_) return end_after(*exit_);
  if (age_.elapsed() >= warning_time_) {
    warning_time_ = Seconds::max();
    was_warned_ = true;
    send(warning_);
  }
  if (is_terminated_ && age_.elapsed() >= deadline_) {
    processes_.signal(SIGKILL);
    deadline_ = Seconds::max();
  }
  return std::nullopt;
}

void StageProcess::send(const wire::Checkpoint& checkpoint) {
  switch (static_cast<Checkpoint::Receiver>(checkpoint.receiver())) {
    case Checkpoint::Receiver::all_processes:
      return processes_.signal_all_but_filters(checkpoint.signal());
    case Checkpoint::Receiver::script:
      return void(kill(processes_.leader(), checkpoint.signal()));
    case Checkpoint::Receiver::job_steps:
      return processes_.signal_steps(checkpoint.signal());
  }
}

/// Without a timeout, a background writer gets as long as the command itself took.
Seconds StageProcess::deadline_for_writers() const {
  constexpr Seconds kShortestWait{15};
  return timeout_ > Seconds{0} ? timeout_ : exit_time_ + std::max(kShortestWait, exit_time_);
}

std::optional<StageProcess::End> StageProcess::end_after(const os::Exit& exit) {
  constexpr Seconds kPollInterval{0.1};
  const bool has_leftovers = output_->drain() || processes_.any_left();
  const Seconds now = age_.elapsed();
  if (has_leftovers && now < deadline_) return std::nullopt;

  End end{.exit = exit, .memory = memory_->result(), .was_warned = was_warned_};
  if (writers_ && (has_leftovers || processes_.may_have_daemon())) {
    const auto output =
        writers_->unfinished_output(processes_.leader(), has_leftovers, std::min(kGrace, now - exit_time_));
    if (output && !is_terminated_ && exit.code == 0) {
      deadline_ = now + kPollInterval;
      if (now < deadline_for_writers()) return std::nullopt;
      end.unfinished_output = output;
    }
    if (output) writers_->kill_all();
  }
  // Leftovers would use cores that now belong to the next task.
  end.killed_leftovers = has_leftovers && processes_.signal(SIGKILL) && !is_terminated_ &&
                         !end.unfinished_output && !end.memory.kill;
  output_->close();
  return end;
}

}  // namespace weft::agent
