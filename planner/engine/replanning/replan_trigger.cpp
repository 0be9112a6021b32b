#include "planner/engine/replanning/replan_trigger.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {

ReplanTrigger::ReplanTrigger(const Costs& costs, Seconds makespan)
    : costs_(&costs),
      replan_time_(likely_replan_time(costs)),
      gap_(std::clamp(replan_time_ / Seconds{2}, 0.02, 0.6)),
      is_off_plan_(std::ranges::any_of(costs.workflow().steps,
                                       [](const Step& step) { return step.estimate.is_guess(); })),
      forecast_(makespan),
      told_forecast_(makespan),
      last_tasks_left_(costs.task_count()) {}

void ReplanTrigger::grow(const Costs& grown) { *this = ReplanTrigger(grown, forecast_); }

void ReplanTrigger::on_planned_afresh(Seconds forecast, Seconds now) {
  forecast_ = told_forecast_ = forecast;
  last_time_ = now;
  is_off_plan_ = true;
}

Seconds ReplanTrigger::slack(Seconds now) const {
  return Seconds{0.03} + (later(forecast_ - now, Seconds{0}) * 0.005);
}

void ReplanTrigger::note(Seconds deviation, std::string reason) {
  is_off_plan_ = true;
  worst_ = deviation;
  reason_ = std::move(reason);
}

void ReplanTrigger::on_task_ended(TaskId task, const Slot& planned, const Slot& actual) {
  const Seconds off = std::chrono::abs(actual.end - planned.end);
  if (!is_worst(off, actual.end)) return;
  const std::string& name = costs_->workflow().tasks[task].name;
  const Seconds took = actual.end - actual.start;
  const Seconds expected = costs_->run_time(task, actual.node);
  const std::string_view way = actual.end > planned.end ? "late" : "early";
  note(off, std::chrono::abs(took - expected) > off / 2
                ? fmt::format("{} took {}, not {}", name, to_text(took), to_text(expected))
                : fmt::format("{} ended {} {}", name, to_text(off), way));
}

void ReplanTrigger::on_task_running(TaskId task, const Slot& planned, Seconds age, Seconds now) {
  const Seconds off = now - planned.end;
  if (!is_worst(off, now)) return;
  const std::string& name = costs_->workflow().tasks[task].name;
  const Seconds expected = costs_->run_time(task, planned.node);
  note(off, age > expected ? fmt::format("{} has run for {}, not {}", name, to_text(age), to_text(expected))
                           : fmt::format("{} is {} overdue", name, to_text(off)));
}

void ReplanTrigger::on_disruption(std::string reason) { note(kNever, std::move(reason)); }

std::optional<std::string> ReplanTrigger::take_reason(Seconds now, std::size_t tasks_left,
                                                      Seconds longest_gap) {
  // Replanning takes no more than a hundredth of a core.
  if (reason_.empty() || is_replanning_ || now < last_time_ + later(replan_time_ * 100, Seconds{0.02}))
    return std::nullopt;
  const bool is_due = now - last_time_ >= (forecast_ - last_time_) * (worst_ == kNever ? gap_ / 2 : gap_) ||
                      static_cast<double>(tasks_left) <= static_cast<double>(last_tasks_left_) * (1 - gap_) ||
                      (worst_ == kNever && now - last_time_ >= longest_gap);
  if (!is_due) return std::nullopt;
  is_replanning_ = true;
  last_time_ = now;
  last_tasks_left_ = tasks_left;
  return std::exchange(reason_, {});
}

void ReplanTrigger::on_replan_outdated(const std::string& reason) {
  is_replanning_ = false;
  if (reason_.empty()) on_disruption(reason);
}

std::optional<Replan> ReplanTrigger::on_replanned(Replan replan) {
  constexpr double kWorthTelling = 0.05;
  is_replanning_ = false;
  // What went wrong meanwhile was measured against the old plan.
  if (worst_ != kNever) reason_.clear();
  if (reason_.empty()) worst_ = Seconds{0};
  forecast_ = replan.forecast;
  replan.moved += std::exchange(moved_, 0);
  const bool is_news = std::chrono::abs(forecast_ - told_forecast_) > told_forecast_ * kWorthTelling;
  if (replan.moved == 0 && !is_news) return std::nullopt;
  told_forecast_ = forecast_;
  return replan;
}

}  // namespace weft::engine
