#include "weft/agent/running_task.hpp"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "weft/os/process_tree.hpp"
#include "weft/os/signals.hpp"

namespace weft {
namespace {

using Report = wire::TaskEnded;

/// Between SIGTERM and SIGKILL.
constexpr RunningTask::Duration kGrace{3};
/// scancel signals tasks and their agent in any order. Holding a report this long lets the agent hear first,
/// so that a cancelled task is not called failed.
constexpr RunningTask::Duration kCancelDelay{0.25};
constexpr std::size_t kTailBytes = 2048;

}  // namespace

RunningTask::RunningTask(wire::StartTask order, const TaskSetting& setting, CorePool& cores,
                         OutputLogWriter& log)
    : order_(std::move(order)), cores_(&cores), log_(&log) {
  report_.set_task(order_.task());
  report_.set_attempt(order_.attempt());
  report_.set_log_offset(log.size());
  try {
    start(setting);
  } catch (const std::system_error& failure) {
    fail(Report::COULD_NOT_START, failure.what());
    deadline_ = Duration{0};
  }
}

void RunningTask::start(const TaskSetting& setting) {
  const os::Path folder = setting.resolve(order_.dir());
  if (!order_.dir().empty()) std::filesystem::create_directories(folder);
  for (const std::string& output : order_.outputs()) outputs_.prepare(output, setting.resolve(output));

  const std::vector<std::string> environment = setting.environment_for(order_, folder);
  const os::Fd no_input = os::open_file("/dev/null", O_RDONLY);
  os::Pipe pipe = os::make_pipe();
  os::set_nonblocking(pipe.read_end);
  pid_ = cores_->spawn_on(order_.cores(), held_cores_, setting.command_for(order_),
                          {.environment = &environment,
                           .folder = folder,
                           .input = no_input.get(),
                           .output = pipe.write_end.get(),
                           .errors = pipe.write_end.get(),
                           .own_session = true});
  output_ = std::move(pipe.read_end);
  if (order_.timeout_seconds() > 0) deadline_ = age_.elapsed() + Duration(order_.timeout_seconds());
  spdlog::debug("started {}, attempt {}, as pid {}", order_.name(), order_.attempt(), pid_);
}

bool RunningTask::read_output() {
  static std::array<char, 65536> buffer;
  const ssize_t count = output_.is_open() ? read(output_.get(), buffer.data(), buffer.size()) : 0;
  if (count == 0) output_.close();
  if (count <= 0) return false;
  const std::string_view piece(buffer.data(), count);
  log_->append({order_.task(), order_.attempt()}, order_.name(), piece);
  tail_ += piece.substr(piece.size() - std::min(piece.size(), kTailBytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kTailBytes));
  return true;
}

void RunningTask::fail(Report::Outcome outcome, std::string cause) {
  if (has_failed()) return;
  report_.set_outcome(outcome);
  report_.set_cause(std::move(cause));
}

void RunningTask::terminate(Report::Outcome outcome, std::string cause) {
  if (pid_ == 0 || has_failed()) return;
  fail(outcome, std::move(cause));
  os::signal_tree(pid_, SIGTERM);
  deadline_ = age_.elapsed() + kGrace;
}

void RunningTask::conclude(const os::Exit& exit) {
  // What it left in the background would hold cores that now belong to the next task.
  kill(-std::exchange(pid_, 0), SIGKILL);
  // Bounded, as a process that left the group may print for ever. A pipe holds at most a megabyte.
  constexpr int kMostPieces = 32;
  for (int piece = 0; piece < kMostPieces && read_output(); ++piece) {
  }
  output_.close();

  report_.set_exit_code(exit.code);
  const bool may_be_cancelled = !has_failed() && exit.code == 128 + SIGTERM;
  deadline_ = may_be_cancelled ? age_.elapsed() + kCancelDelay : Duration{0};
  if (exit.signal != 0) {
    fail(Report::SIGNAL, "killed by " + os::signal_name(exit.signal));
  } else if (exit.code != 0) {
    fail(Report::EXIT_STATUS, fmt::format("exit status {}", exit.code));
  } else if (const auto missing = outputs_.first_missing()) {
    fail(Report::MISSING_OUTPUT, fmt::format("missing output '{}'", *missing));
  }
  if (has_failed()) {
    outputs_.remove_written();
    report_.set_output_tail(tail_);
  }
}

std::optional<Report> RunningTask::advance() {
  // A shell dies of SIGTERM at once, but the programs that it started get the whole grace to clean up.
  const bool in_grace = has_failed() && age_.elapsed() < deadline_ && !killed_;
  if (pid_ != 0 && exit_ && !(in_grace && kill(-pid_, 0) == 0)) conclude(*exit_);
  if (age_.elapsed() < deadline_) return std::nullopt;
  if (pid_ == 0) return report_;
  if (has_failed()) {
    os::signal_tree(pid_, SIGKILL);
    killed_ = true;
    deadline_ = Duration::max();
  } else {
    terminate(Report::TIMEOUT, fmt::format("timeout after {:g}s", order_.timeout_seconds()));
  }
  return std::nullopt;
}

}  // namespace weft
