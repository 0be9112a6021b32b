#include "runtime/coordinator/replanner.hpp"

#include <spdlog/spdlog.h>

#include "runtime/journal/plan_records.hpp"

namespace weft {

void Replanner::start_if_due() {
  if (auto input = run_->engine.replan_input_if_due(run_->now))
    result_ = std::async(launch_, [taken = std::move(*input)] { return engine::plan_the_rest(taken); });
}

void Replanner::adopt_if_ready() {
  if (!is_busy() || result_.wait_for(Seconds{0}) == std::future_status::timeout) return;
  if (const auto replan = run_->engine.on_replanned(result_.get(), run_->now)) {
    spdlog::info("planned again: {}; {} moved", replan->reason, counted(replan->moved, "task"));
    run_->record(journal::replan_record(*replan));
  }
  run_->record_forecast(run_->engine.state().replan_trigger.forecast());
}

void Replanner::discard() {
  if (is_busy()) result_.get();
}

}  // namespace weft
