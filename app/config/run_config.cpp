#include "app/config/run_config.hpp"

#include "base/os/logging.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::app {

std::string name_of(LogLevel level) {
  return std::string(os::log_level_names().at(static_cast<std::size_t>(level)));
}

void RunConfig::take_default_from(const Workflow& workflow) {
  if (resume == Resume::as_workflow_says && (workflow.resumes || !choices.empty())) resume = Resume::yes;
}

Policy RunConfig::policy() const { return replans ? policy_for(search.algorithm) : Policy::fixed; }

BillingMode RunConfig::billing_mode() const {
  if (tasks_are_jobs()) return BillingMode::by_task;
  return gives_back && policy() != Policy::fifo ? BillingMode::until_spare : BillingMode::whole_run;
}

PlanOptions RunConfig::planning() const {
  PlanOptions options = search;
  if (!saved_plan_file.empty()) options.saved = std::make_shared<SavedPlan>(read_plan(saved_plan_file));
  return options;
}

}  // namespace weft::app
