#include "agent/task/running_task.hpp"

#include <array>
#include <csignal>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "agent/task/batch_streams.hpp"
#include "agent/task/leftover_writers.hpp"
#include "agent/task/plain_command.hpp"
#include "base/os/process_tree.hpp"
#include "base/os/signals.hpp"
#include "base/paths.hpp"
#include "weft/base/units.hpp"

namespace weft {
namespace {

using Report = wire::AttemptReport;

/// Between SIGTERM and SIGKILL, and for what a command leaves behind to finish, like the tee of `exec > >(tee
/// x)`.
constexpr RunningTask::Duration kGrace{3};
/// scancel signals tasks and their agent in any order. Holding a report this long lets the agent hear first,
/// so that a cancelled task is not called failed.
constexpr RunningTask::Duration kCancelDelay{0.25};
constexpr std::size_t kTailBytes = 2048;

double cpu_seconds_of_other_threads() { return os::process_cpu_seconds() - os::thread_cpu_seconds(); }

}  // namespace

RunningTask::RunningTask(wire::StartTask order, TaskTools& tools)
    : order_(std::move(order)),
      tools_(&tools),
      files_(order_, tools.setting, *tools.files),
      memory_kills_before_(tools.memory_kills.recent_count()) {
  ++tools.users;
  ended().set_start(tools.clock.now());
  ended().set_end(ended().start());
  ended().set_task(order_.task());
  ended().set_attempt(order_.attempt());
  ended().set_log_start(tools.log.size());
  transfer_cpu_before_ = cpu_seconds_of_other_threads();
  if (!order_.saved_inputs().empty()) {
    restoring_ =
        std::async(std::launch::async, [files = tools.setting.saved_files(), paths = order_.saved_inputs()] {
          return files.restore(paths);
        });
  }
  start_once_inputs_show();
}

bool RunningTask::is_restoring() {
  if (!restoring_.valid()) return false;
  if (restoring_.wait_for(Duration{0}) == std::future_status::timeout) return true;
  if (std::string trouble = restoring_.get(); !trouble.empty())
    fail(Outcome::could_not_start, std::move(trouble));
  return false;
}

void RunningTask::start_once_inputs_show() {
  constexpr Duration kTimeout{5};
  const auto shows = [&](const std::string& input) {
    return os::exists_after_refresh(tools_->setting.resolve(input));
  };
  awaits_inputs_ =
      is_restoring() ||
      (!has_failed() &&
       ((age_.elapsed() < kTimeout && !std::ranges::all_of(order_.fresh_inputs(), shows)) || awaits_setup()));
  deadline_ = awaits_inputs_ ? age_.elapsed() + (kTimeout / 100) : Duration{0};
  if (awaits_inputs_) return;
  // It has touched no file.
  has_failed() ? void(report_.mutable_observed()) : begin_stage();
}

RunningTask::~RunningTask() {
  if (ran_setup_ && tools_->setups.of(order_).kind == Setups::State::Kind::running && processes_)
    tools_->setups.of(order_) = {};
  tools_->cores.release(held_cores_);
  --tools_->users;
}

pid_t RunningTask::spawn(const wire::StartTask& order, const os::SpawnOptions& options) {
  const TaskSetting& setting = tools_->setting;
  tools_->cores.release(std::exchange(held_cores_, {}));
  const auto spawn_as = [&](const os::Arguments& command) {
    tools_->lease->require_held();
    return tools_->cores.spawn_on(order_.cores(), held_cores_, command, options);
  };
  const auto plain = as_plain_command(order.script(), *options.environment);
  if (!plain || order.is_step()) return spawn_as(setting.command_for(order));
  try {
    return spawn_as(*plain);
  } catch (const std::system_error&) {
    // Bash runs a script that has no #! line, and has the usual words for anything else.
    return spawn_as(setting.command_for(order));
  }
}

void RunningTask::start(const wire::StartTask& order) {
  const TaskSetting& setting = tools_->setting;
  const os::Path folder = setting.resolve(order.dir());
  if (!order.dir().empty()) tools_->files->disk.make_folder(order.dir());
  const std::vector<std::string> environment =
      setting.environment_for(order, folder, job_id_ ? job_id_->variables() : std::vector<std::string>());
  KillSwitch kill_switch;
  os::Pipe pipe = os::make_pipe();
  os::set_nonblocking(pipe.read_end);
  os::SpawnOptions options{.environment = &environment,
                           .folder = folder,
                           .input = setting.no_input(),
                           .output = pipe.write_end.get(),
                           .errors = pipe.write_end.get(),
                           .own_session = true,
                           .inherited = kill_switch.descriptor()};
  tools_->lease->require_held();
  const BatchStreams streams(order, setting.node(), options);
  errors_file_ = streams.errors_path();
  if (!streams.notice().empty())
    tools_->log.append({order_.task(), order_.attempt()}, order_.name(), streams.notice());
  const pid_t leader = spawn(order, options);
  processes_.emplace(leader, std::move(kill_switch));
  stage_start_ = age_.elapsed();
  output_ = std::move(pipe.read_end);
  stage_timeout_ = order.timeout_seconds();
  deadline_ = stage_timeout_ > 0 ? age_.elapsed() + Duration(stage_timeout_) : Duration::max();
  spdlog::debug("started {}, attempt {}, as pid {}", order_.name(), order_.attempt(), leader);
}

bool RunningTask::read_output() {
  static std::array<char, 65536> buffer;
  const ssize_t count = output_.is_open() ? read(output_.get(), buffer.data(), buffer.size()) : 0;
  if (count == 0) output_.close();
  if (count <= 0) return false;
  const std::string_view piece(buffer.data(), count);
  tools_->log.append({order_.task(), order_.attempt()}, order_.name(), piece);
  tail_ += piece.substr(piece.size() - std::min(piece.size(), kTailBytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kTailBytes));
  return true;
}

void RunningTask::fail(Outcome outcome, std::string cause) {
  if (has_failed()) return;
  set_outcome(ended(), outcome, std::move(cause));
}

void RunningTask::terminate(Outcome outcome, std::string cause) {
  if (awaits_inputs_ || (file_work_.valid() && stage_ != Stage::concluded))
    return fail(outcome, std::move(cause));
  if (!processes_ || has_failed()) return;
  fail(outcome, std::move(cause));
  processes_->signal(SIGTERM);
  deadline_ = age_.elapsed() + kGrace;
}

void RunningTask::on_exit(const os::Exit& exit) {
  exit_ = exit;
  exit_time_ = age_.elapsed();
  if (!has_failed() || deadline_ == Duration::max()) deadline_ = age_.elapsed() + kGrace;
}

bool RunningTask::lingers(const TaskProcesses& processes) {
  // Bounded, as it may print for ever.
  constexpr int kMostPieces = 32;
  for (int piece = 0; piece < kMostPieces && read_output(); ++piece) {
  }
  return output_.is_open() || processes.any_left();
}

std::optional<std::string> RunningTask::output_being_written(const TaskProcesses& processes,
                                                             bool is_lingering) const {
  std::vector<pid_t> left = os::processes_with_variable(kAttemptVariable, {order_.output_plan().attempt()});
  std::ranges::copy(os::processes_of_session(processes.leader()), std::back_inserter(left));
  // One that opens the file anew for each line shows only in the file's time.
  const auto quiet_since =
      std::filesystem::file_time_type::clock::now() - std::min(kGrace, age_.elapsed() - exit_time_);
  for (const std::string& output : order_.outputs()) {
    const os::Path path = tools_->setting.resolve(output);
    const auto writes_it = [&](const NamedPath& named) {
      return named.is_in_background && named.is_changed() && is_within(named.path, output);
    };
    std::error_code missing;
    const auto time = std::filesystem::last_write_time(path, missing);
    const bool may_open_it =
        std::ranges::any_of(files_.names().paths, writes_it) || (!missing && time > quiet_since);
    if (has_open_for_writing(left, path) || (is_lingering && may_open_it)) return output;
  }
  return is_lingering && is_draining_a_pipe(left) ? std::optional(order_.outputs(0)) : std::nullopt;
}

bool RunningTask::awaits_leftovers(TaskProcesses& processes) {
  constexpr Duration kLeastWaitForWriter{15};
  constexpr Duration kBetweenLooks{0.1};
  const bool is_lingering = lingers(processes);
  const Duration now = age_.elapsed();
  if (is_lingering && now < deadline_) return true;

  const bool may_write =
      stage_ == Stage::command && !order_.outputs().empty() && (is_lingering || processes.may_have_daemon());
  if (const auto output = may_write ? output_being_written(processes, is_lingering) : std::nullopt) {
    const Duration limit = stage_timeout_ > 0
                               ? stage_start_ + Duration(stage_timeout_)
                               : exit_time_ + std::max(kLeastWaitForWriter, exit_time_ - stage_start_);
    deadline_ = now + kBetweenLooks;
    if (!has_failed() && exit_ && exit_->code == 0) {
      if (now < limit) return true;
      fail(Outcome::missing_output,
           fmt::format("what it left running in the background was still writing '{}'; end "
                       "the command with wait, or stop that process in it",
                       *output));
    }
    os::kill_processes_with_variable(kAttemptVariable, {order_.output_plan().attempt()});
  }
  // What is left would hold cores that now belong to the next task.
  if (is_lingering && processes.signal(SIGKILL) && !has_failed())
    ended().add_notes(
        "what it left running in the background was killed; end the command with wait to keep it");
  return false;
}

void RunningTask::judge(const os::Exit& exit) {
  if (tools_->memory_kills.has_hit(exit, memory_kills_before_, tools_->users))
    return fail(Outcome::out_of_memory,
                of_stage("out of memory: killed at " + to_text(Bytes{exit.peak_memory_bytes})));
  if (exit.signal != 0) return fail(Outcome::signal, of_stage("killed by " + os::signal_name(exit.signal)));
  if (exit.code != 0) evaluate_stage(exit);
}

void RunningTask::check_outputs() {
  if (const auto missing = files_.first_missing_output())
    return fail(Outcome::missing_output, fmt::format("missing output '{}'", *missing));
  try {
    files_.detach_local_links();
  } catch (const std::system_error& failure) {
    fail(Outcome::missing_output, failure.what());
  }
}

void RunningTask::end_stage(const os::Exit& exit) {
  processes_.reset();
  output_.close();
  // `until` only says how the loop goes on.
  if (stage_ != Stage::until || !ended().has_exit_code())
    ended().set_exit_code(stage_ == Stage::until ? 0 : exit.code);
  ended().set_cpu_seconds(ended().cpu_seconds() + (stage_ == Stage::setup ? 0 : exit.cpu_seconds));
  if (stage_ != Stage::setup)
    ended().set_peak_memory_bytes(std::max(ended().peak_memory_bytes(), exit.peak_memory_bytes));
  const bool may_be_cancelled = !has_failed() && exit.code == 128 + SIGTERM;
  deadline_ = may_be_cancelled ? age_.elapsed() + kCancelDelay : Duration{0};
  if (!has_failed()) judge(exit);
  if (stage_ == Stage::setup) note_end_of_setup();
  if (has_failed()) return conclude();
  stage_ = static_cast<Stage>(static_cast<int>(stage_) + 1);
  begin_stage();
}

void RunningTask::conclude() {
  ended().set_log_end(tools_->log.size());
  report_.set_transfer_cpu_seconds(cpu_seconds_of_other_threads() - transfer_cpu_before_);
  if (!has_failed()) check_outputs();
  if (!is_normal_end(outcome_of(ended())))
    ended().set_output_tail(errors_file_.empty() ? tail_ : last_bytes_of(errors_file_, kTailBytes));
  stage_ = Stage::concluded;
  work_on_files(files_.are_outputs_quick() && (!has_failed() || files_.are_inputs_quick()),
                [this] { finish_files(); });
}

void RunningTask::finish_files() {
  try {
    files_.finish(report_);
  } catch (const std::system_error& failure) {
    ended().clear_output_sizes();
    if (outcome_of(report_.ended()) == Outcome::again) set_outcome(ended(), Outcome::success);
    fail(Outcome::missing_output, failure.what());
  }
}

std::optional<Report> RunningTask::advance() {
  constexpr Duration kBetweenLooksAtFiles{0.002};
  if (awaits_inputs_ && age_.elapsed() >= deadline_) start_once_inputs_show();
  if (exit_ && processes_ && !awaits_leftovers(*processes_))
    end_stage(std::exchange(exit_, std::nullopt).value_or(os::Exit{}));
  if (file_work_.valid() && file_work_.wait_for(Duration{0}) != std::future_status::timeout)
    end_work_on_files();
  if (file_work_.valid())
    deadline_ =
        std::max(stage_ == Stage::concluded ? deadline_ : Duration{0}, age_.elapsed() + kBetweenLooksAtFiles);
  const bool due = age_.elapsed() >= deadline_;
  if (exit_ || file_work_.valid() || awaits_inputs_ || (!processes_ && !due)) return std::nullopt;
  if (!processes_) {
    ended().set_end(tools_->clock.now());
    return std::move(report_);
  }

  if (due && has_failed()) {
    processes_->signal(SIGKILL);
    deadline_ = Duration::max();
  } else if (due) {
    terminate(Outcome::timeout, of_stage(fmt::format("timeout after {:g}s", stage_timeout_)));
  }
  return std::nullopt;
}

}  // namespace weft
