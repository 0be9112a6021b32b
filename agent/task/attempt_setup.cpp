#include "agent/task/attempt_setup.hpp"

namespace weft::agent {

AttemptSetup::AttemptSetup(const wire::StartTask& order, Setups& setups)
    : state_(order.has_setup() ? &setups[order.setup().identity()] : nullptr),
      is_retry_(order.attempt() != 1) {}

AttemptSetup::~AttemptSetup() {
  if (is_running_it_) *state_ = {};
}

bool AttemptSetup::must_wait(ReportBuilder& report) {
  if (state_ == nullptr) return false;
  has_waited_ |= state_->kind == SetupState::Kind::running;
  if (has_waited_) report.report().set_setup_wait_seconds(age_.elapsed().count());
  // Only a retry runs a failed set-up again, so that a large sweep does not run it once for each member.
  if (state_->kind == SetupState::Kind::failed && (has_waited_ || !is_retry_)) {
    report.end_with(state_->failure);
    report.ended().set_output_tail(state_->output_tail);
  }
  return state_->kind == SetupState::Kind::running;
}

void AttemptSetup::on_started() {
  state_->kind = SetupState::Kind::running;
  is_running_it_ = true;
}

void AttemptSetup::on_ended(ReportBuilder& report, const std::string& output_tail) {
  is_running_it_ = false;
  const double seconds = age_.elapsed().count();
  report.report().set_setup_wait_seconds(seconds);
  report.ended().set_setup_seconds(static_cast<float>(seconds));
  if (report.outcome() == Outcome::stopped || report.outcome() == Outcome::crowded_out) {
    *state_ = {};
  } else if (report.has_ended_early()) {
    *state_ = {SetupState::Kind::failed, {report.outcome(), report.ended().cause()}, output_tail};
  } else {
    *state_ = {SetupState::Kind::done};
  }
}

}  // namespace weft::agent
