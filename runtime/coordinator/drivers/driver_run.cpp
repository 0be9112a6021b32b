#include "runtime/coordinator/drivers/driver_run.hpp"

#include <fmt/core.h>

#include "base/os/stopwatch.hpp"

namespace weft {
namespace {

using Wait = capture::JobWaits::Wait;

capture::Progress ended_as(capture::Progress job, capture::State state, bool is_told) {
  job.set_state(state);
  job.set_end(os::unix_now().count());
  job.set_was_told(is_told);
  return job;
}

bool has_held_job(const capture::CapturedJobs& jobs) {
  return std::ranges::any_of(jobs.jobs(), [](const capture::CapturedJobs::Job& job) {
    return job.progress.is_held() && !has_ended(job.progress);
  });
}

void describe_end(const AttemptResult& attempt, capture::Progress& job) {
  constexpr int kFirstSignalCode = 128;
  const int code = attempt.exit_code.value_or(attempt.succeeded() ? 0 : 1);
  job.set_peak_memory(attempt.peak_memory.count);
  job.set_cpu_seconds(attempt.cpu_time.count());
  if (attempt.outcome == Outcome::signal) job.set_signal(code - kFirstSignalCode);
  if (attempt.outcome == Outcome::exit_status || !attempt.exit_code) job.set_exit_status(code);
  if (attempt.outcome == Outcome::timeout) job.set_state(capture::TIMEOUT);
  if (attempt.outcome == Outcome::lost_node) job.set_state(capture::NODE_FAIL);
  if (attempt.outcome == Outcome::out_of_memory || attempt.outcome == Outcome::crowded_out)
    job.set_state(capture::OUT_OF_MEMORY);
}

}  // namespace

DriverRun::DriverRun(RunContext& run, const CaptureSite& site, WholeTaskId driver, std::vector<TaskId> tasks)
    : run_(&run),
      site_(&site),
      driver_(driver),
      name_(run.workflow.whole().tasks[driver.index].name),
      jobs_(&site.log->starts_of(name_).back()),
      waits_(*jobs_),
      tasks_(std::move(tasks)) {
  for (std::size_t place = 0; place < tasks_.size(); ++place) {
    gates_.push_back(has_ended(progress(place)) ? Gate::finished : Gate::unadmitted);
    unfinished_ += has_ended(progress(place)) ? 0 : 1;
    if (progress(place).state() == capture::RUNNING) waits_.on_changed(place);
  }
}

std::string DriverRun::failure() const {
  const std::vector<std::size_t> failed = jobs_->failures();
  if (failed.empty()) return {};
  if (script().state() == capture::NODE_FAIL || script().state() == capture::PREEMPTED)
    return "its script was stopped before its end, and weft never starts one twice by itself; the jobs that "
           "it had submitted have ended, and a resume starts it again";
  if (failed.front() == 0) return fmt::format("its script, {}/script, did not succeed", name_);
  const capture::CapturedJobs::Job& first = jobs_->jobs()[failed.front()];
  return fmt::format("its job {}, {}/{}, {}{}", first.id, name_, jobs_->name_at(failed.front()),
                     first.progress.is_held() && first.progress.starts() == 0
                         ? "was held and never released"
                         : "ended as " + State_Name(first.progress.state()),
                     failed.size() > 1 ? fmt::format("; {} more did not succeed", failed.size() - 1) : "");
}

bool DriverRun::has_queued_job() const {
  return std::ranges::any_of(capture::CapturedJobs::Places(0, gates_.size()), [&](std::size_t place) {
    return gates_[place] == Gate::released && progress(place).state() == capture::PENDING;
  });
}

bool DriverRun::may_free_job() const {
  return had_timed_wait_ || (!has_ended(script()) && has_held_job(*jobs_));
}

void DriverRun::add(capture::Submitted record) {
  capture::Entry entry;
  entry.set_driver(name_);
  *entry.mutable_submitted() = std::move(record);
  site_->log->add(std::move(entry));
  waits_.take_new_groups();
}

void DriverRun::change(std::size_t place, capture::Progress next) {
  capture::Entry entry;
  entry.set_driver(name_);
  entry.mutable_changed()->set_id(jobs_->jobs()[place].id);
  *entry.mutable_changed()->mutable_progress() = std::move(next);
  site_->log->add(std::move(entry));
}

void DriverRun::end_as(std::size_t place, capture::State state, bool is_told) {
  advance(place, ended_as(progress(place), state, is_told));
}

void DriverRun::advance(std::size_t place, capture::Progress next) {
  change(place, std::move(next));
  waits_.on_changed(place);
}

void DriverRun::cancel(std::size_t place) {
  if (has_ended(progress(place))) return;
  capture::Progress next = ended_as(progress(place), capture::CANCELLED, true);
  next.set_is_cancelled_by_user(true);
  advance(place, std::move(next));
}

void DriverRun::set_held(std::size_t place, bool is_held) {
  capture::Progress next = progress(place);
  next.set_is_held(is_held);
  change(place, std::move(next));
  due_.insert(place);
}

void DriverRun::redirect(std::size_t group, const std::string& dependency) {
  capture::Entry entry;
  entry.set_driver(name_);
  entry.mutable_redirected()->set_id(jobs_->groups()[group].record.id());
  entry.mutable_redirected()->set_dependency(dependency);
  site_->log->add(std::move(entry));
  waits_.on_redirected(group);
  for (const std::size_t place : jobs_->groups()[group].places) {
    if (place < tasks_.size()) redirected_.push_back(tasks_[place]);
  }
}

void DriverRun::mark_told(std::size_t place) {
  if (!has_ended(progress(place)) || progress(place).was_told()) return;
  capture::Progress next = progress(place);
  next.set_was_told(true);
  change(place, std::move(next));
}

void DriverRun::add_tasks(capture::JobWiring& wiring) {
  capture::add_tasks(*jobs_, driver_.index, wiring, tasks_);
  for (; gates_.size() < tasks_.size(); gates_.push_back(Gate::unadmitted)) {
    due_.insert(gates_.size());
    ++unfinished_;
  }
  may_be_stranded_ = true;
}

void DriverRun::set_gate(std::size_t place, Gate gate) {
  const Gate before = std::exchange(gates_[place], gate);
  active_ += (gate == Gate::released ? 1 : 0) - (before == Gate::released ? 1 : 0);
  if (gate == Gate::finished && before != Gate::finished) --unfinished_;
  may_be_stranded_ = true;
}

void DriverRun::on_driver_finished() {
  is_closed_ = true;
  if (run_->engine.state().limits.is_stopping()) return;
  for (std::size_t place = 0; jobs_->has_unended() && place < jobs_->jobs().size(); ++place) cancel(place);
}

void DriverRun::on_admitted(std::size_t place) {
  set_gate(place, Gate::admitted);
  due_.insert(place);
}

void DriverRun::on_started(std::size_t place, std::string nodes) {
  capture::Progress next = progress(place);
  next.set_state(capture::RUNNING);
  next.set_starts(next.starts() + 1);
  next.set_start(os::unix_now().count());
  next.set_nodes(std::move(nodes));
  advance(place, std::move(next));
}

void DriverRun::on_interrupted(std::size_t place, capture::State cause) {
  if (progress(place).state() != capture::RUNNING) return;
  if (place == 0 || jobs_->group_at(place).submission().no_requeue()) return end_as(place, cause, false);
  capture::Progress next = progress(place);
  next.set_state(capture::PENDING);
  advance(place, std::move(next));
}

void DriverRun::interrupt_unadopted() {
  for (std::size_t place = 0; place < tasks_.size(); ++place) {
    if (progress(place).state() == capture::RUNNING && !run_->engine.state().tasks.is_running(task_at(place)))
      on_interrupted(place, capture::NODE_FAIL);
  }
}

void DriverRun::on_finished(std::size_t place, TaskState state) {
  set_gate(place, Gate::finished);
  if (has_ended(progress(place))) return;
  if (state == TaskState::cancelled) {
    // If the whole run is being stopped, Slurm may yet requeue it.
    if (!run_->engine.state().limits.is_stopping()) end_as(place, capture::CANCELLED, false);
    return;
  }
  capture::Progress next = progress(place);
  next.set_state(state == TaskState::succeeded ? capture::COMPLETED : capture::FAILED);
  next.set_end(os::unix_now().count());
  const TaskStatus& status = run_->status_of(task_at(place));
  if (next.starts() > 0 && !status.attempts.empty()) describe_end(status.attempts.back(), next);
  if (next.starts() == 0 && state == TaskState::succeeded)
    next = jobs_->jobs()[place].done_before.value_or(next);
  advance(place, std::move(next));
}

void DriverRun::tick() {
  for (auto& [job, state] : waits_.outside_jobs()) {
    if (state == capture::PENDING || state == capture::RUNNING) state = site_->state_of_job(job);
  }
  had_timed_wait_ = waits_.review_timed(os::unix_now().count());
  may_be_stranded_ = true;
}

bool DriverRun::review(std::size_t place) {
  if (place >= gates_.size() || gates_[place] == Gate::finished) return false;
  engine::Engine& engine = run_->engine;
  const TaskId task = task_at(place);
  if (engine.state().tasks.is_finished(task) || engine.state().tasks[task].is_cancelled) return false;
  if (has_ended(progress(place))) {
    engine.cancel(task);
    return true;
  }
  const bool is_cancelled_if_invalid = jobs_->group_at(place).submission().is_cancelled_if_invalid();
  const Wait wait = progress(place).state() == capture::RUNNING
                        ? Wait::none
                        : waits_.wait_of(place, os::unix_now().count(), is_cancelled_if_invalid);
  if (wait != Wait::none && gates_[place] == Gate::released) {
    engine.check_again(task);
    set_gate(place, Gate::admitted);
  }
  if (wait == Wait::never && is_cancelled_if_invalid) {
    end_as(place, capture::CANCELLED, true);
    engine.on_checked(task, TaskState::skipped);
    return true;
  }
  if (wait != Wait::none || gates_[place] != Gate::admitted) return false;
  set_gate(place, Gate::released);
  const bool may_be_done =
      jobs_->jobs()[place].done_before && progress(place).starts() == 0 && !waits_.follows_new_run(place);
  may_be_done ? run_->results.checks().ask({tasks_[place]}) : engine.on_checked(task, TaskState::running);
  return true;
}

bool DriverRun::review_changed() {
  std::set<std::size_t> places = waits_.take_changed();
  places.merge(std::exchange(due_, {}));
  bool has_acted = false;
  for (const std::size_t place : places) has_acted |= review(place);
  return has_acted;
}

void DriverRun::end_stranded() {
  const bool has_failure = !jobs_->failures().empty() || has_held_job(*jobs_);
  for (std::size_t place = 0; place < gates_.size(); ++place) {
    if (has_ended(progress(place))) continue;
    const bool is_handler = jobs_->group_at(place).dependency.has(capture::Dependency::Type::afternotok);
    end_as(place, capture::CANCELLED, !progress(place).is_held());
    run_->engine.on_checked(task_at(place),
                            has_failure && !is_handler ? TaskState::blocked : TaskState::skipped);
  }
}

bool DriverRun::act() {
  if (review_changed()) return true;
  if (is_closed_ || active_ > 0 || has_growth()) return false;
  if (unfinished_ == 0 && is_driver_checked_) {
    is_closed_ = true;
    run_->engine.on_checked(run_->numbering.in_left(driver_), TaskState::running);
    return true;
  }
  if (unfinished_ == 0 || !std::exchange(may_be_stranded_, false)) return false;
  const bool is_timed = waits_.review_timed(os::unix_now().count());
  if (review_changed()) return true;
  if (!is_timed) end_stranded();
  return !is_timed;
}

}  // namespace weft
