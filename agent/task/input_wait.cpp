#include "agent/task/input_wait.hpp"

#include <algorithm>

namespace weft::agent {

InputWait::InputWait(const wire::StartTask& order, const TaskEnvironment& environment)
    : order_(&order), environment_(&environment) {
  if (order.saved_inputs().empty()) return;
  restoring_ = std::async(
      std::launch::async,
      [files = environment.saved_files(), paths = order.saved_inputs()] { return files.restore(paths); });
}

bool InputWait::must_wait(ReportBuilder& report) {
  // A shared file system may take this long to show a file that another node wrote.
  constexpr Seconds kLongestCacheDelay{5};
  if (restoring_.valid()) {
    if (restoring_.wait_for(Seconds{0}) == std::future_status::timeout) return true;
    if (std::string error = restoring_.get(); !error.empty())
      report.end_with({Outcome::could_not_start, std::move(error)});
  }
  const auto is_visible = [&](const std::string& input) {
    return os::exists_after_refresh(environment_->resolve(input));
  };
  return !report.has_ended_early() && age_.elapsed() < kLongestCacheDelay &&
         !std::ranges::all_of(order_->fresh_inputs(), is_visible);
}

}  // namespace weft::agent
