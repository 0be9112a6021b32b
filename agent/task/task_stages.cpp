#include <fmt/core.h>

#include "agent/task/running_task.hpp"
#include "agent/task/sources.hpp"
#include "runtime/wire/order_commands.hpp"

namespace weft {
namespace {

using SetupKind = Setups::State::Kind;

}  // namespace

/// A set-up that has failed is tried again only for a retry, so that a large sweep does not run it for each
/// member.
bool RunningTask::awaits_setup() {
  if (!order_.has_setup()) return false;
  const Setups::State& state = tools_->setups.of(order_);
  const bool has_waited = report_.setup_wait_seconds() > 0;
  if (state.kind == SetupKind::running || has_waited) report_.set_setup_wait_seconds(age_.elapsed().count());
  if (state.kind == SetupKind::failed && (has_waited || order_.attempt() == 1)) {
    fail(state.outcome, state.cause);
    ended().set_output_tail(state.output_tail);
  }
  return state.kind == SetupKind::running;
}

void RunningTask::note_end_of_setup() {
  report_.set_setup_wait_seconds(age_.elapsed().count());
  ended().set_setup_seconds(static_cast<float>(report_.setup_wait_seconds()));
  Setups::State& state = tools_->setups.of(order_);
  state = {has_failed() ? SetupKind::failed : SetupKind::done, outcome_of(report_.ended()), ended().cause(),
           tail_};
  if (outcome_of(report_.ended()) == Outcome::stopped) state = {};
}

wire::StartTask RunningTask::order_for_script(const std::string& script) const {
  wire::StartTask order = order_;
  order.set_script(script);
  order.clear_arguments();
  order.clear_batch();
  order.clear_is_step();
  if (stage_ != Stage::setup) return order;
  // It is for all tasks alike.
  order.clear_variables();
  order.set_dir(order_.setup().folder());
  order.set_timeout_seconds(order_.setup().timeout_seconds());
  if (!order.dir().empty()) order.add_variables("WEFT_FOLDER=" + order.dir());
  return order;
}

bool RunningTask::work_on_files(bool is_quick, std::function<void()> work) {
  if (is_quick) {
    work();
  } else {
    file_work_ = std::async(std::launch::async, std::move(work));
  }
  return !is_quick;
}

void RunningTask::end_work_on_files() {
  try {
    file_work_.get();
  } catch (const std::system_error& failure) {
    fail(Outcome::could_not_start, failure.what());
  }
  if (stage_ == Stage::concluded) return;
  if (has_failed()) return conclude();
  stage_ = static_cast<Stage>(static_cast<int>(stage_) + 1);
  begin_stage();
}

bool RunningTask::may_run_command() {
  if (!order_.refusal().empty()) fail(Outcome::refused, order_.refusal());
  if (const auto input = files_.first_missing_input())
    fail(Outcome::missing_input,
         fmt::format("its input '{}' does not exist; no task has written it", *input));
  return !has_failed();
}

bool RunningTask::start_work_of_stage() {
  if (stage_ == Stage::setup) {
    if (!order_.has_setup() || tools_->setups.of(order_).kind == SetupKind::done) return false;
    start(order_for_script(order_.setup().script()));
    tools_->setups.of(order_).kind = SetupKind::running;
    ran_setup_ = true;
  } else if (stage_ == Stage::inputs) {
    files_.read_commands();
    job_id_.emplace(order_, files_.names(), tools_->setting, tools_->files->disk);
    return work_on_files(files_.are_inputs_quick(), [this] { files_.note_inputs(); });
  } else if (stage_ == Stage::outputs) {
    return may_run_command() && work_on_files(files_.are_outputs_quick(), [this] { files_.clear_outputs(); });
  } else if (stage_ == Stage::command) {
    if (wire::has_command(order_)) start(order_);
  } else if (const std::string& script = stage_ == Stage::condition ? order_.condition() : order_.until();
             !script.empty()) {
    start(order_for_script(script));
  }
  return processes_.has_value();
}

void RunningTask::begin_stage() try {
  for (; stage_ != Stage::expansion_input; stage_ = static_cast<Stage>(static_cast<int>(stage_) + 1)) {
    if (start_work_of_stage()) return;
    if (has_failed()) return conclude();
  }
  if (!ended().has_exit_code()) ended().set_exit_code(0);
  if (order_.until().empty() && !order_.sources().empty()) {
    read_sources(order_, tools_->setting, report_);
    fail(Outcome::has_read, "");
  }
  conclude();
} catch (const std::system_error& failure) {
  ended().clear_exit_code();
  fail(Outcome::could_not_start, of_stage(failure.what()));
  conclude();
}

void RunningTask::evaluate_stage(const os::Exit& exit) {
  if (stage_ == Stage::condition && exit.code == 1) return fail(Outcome::declined, "its condition said no");
  if (stage_ != Stage::until || exit.could_not_run())
    return fail(Outcome::exit_status, of_stage(fmt::format("exit status {}", exit.code)));
  if (order_.is_last_iteration())
    return fail(Outcome::out_of_iterations,
                fmt::format("its loop reached max: {}, and 'until' still gave exit status {}",
                            order_.iteration(), exit.code));
  if (order_.sources().empty()) return fail(Outcome::again, "");
  // The next iteration is read as the first was.
  order_.clear_until();
}

std::string RunningTask::of_stage(const std::string& cause) const {
  const std::string& name = order_.setup().name();
  if (stage_ == Stage::setup)
    return fmt::format("its set-up{} failed: {}", name.empty() ? "" : " '" + name + "'", cause);
  if (stage_ == Stage::condition) return "its condition failed: " + cause;
  return stage_ == Stage::until ? "its 'until' failed: " + cause : cause;
}

}  // namespace weft
