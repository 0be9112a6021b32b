#include "runtime/coordinator/drivers/drivers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/hostlist.hpp"
#include "planner/model/needs.hpp"
#include "runtime/capture/job_text.hpp"
#include "runtime/coordinator/drivers/job_orders.hpp"

namespace weft {

Drivers::Drivers(RunContext& run, const CaptureSite* site) : run_(&run), site_(site) {
  const Workflow& whole = run.workflow.whole();
  if (!whole.has_driver()) return;
  std::unordered_map<std::string_view, TaskId> captured;
  for (const TaskId task : whole.tasks.ids()) {
    if (whole.rules_of(task).is_captured()) captured.emplace(whole.tasks[task].name, task);
  }
  for (const TaskId driver : whole.drivers()) {
    if (run.workflow.rerun_decisions()[driver].kind != RerunDecision::Kind::up_to_date)
      restore(driver, captured);
  }
}

void Drivers::restore(TaskId driver, const std::unordered_map<std::string_view, TaskId>& captured) {
  const std::string& name = run_->workflow.whole().tasks[driver].name;
  const capture::CapturedJobs* const jobs = site_->log->latest_of(name);
  if (jobs == nullptr || jobs->round() != site_->round) return;
  std::vector<TaskId> tasks;
  tasks.reserve(jobs->jobs().size());
  while (tasks.size() < jobs->jobs().size())
    tasks.push_back(captured.at(name + '/' + jobs->name_at(tasks.size())));
  index_tasks(drivers_.emplace_back(*run_, *site_, WholeTaskId{driver}, std::move(tasks),
                                    run_->workflow.admitting(admit())),
              0);
}

void Drivers::index_tasks(One& driver, std::size_t first) {
  by_task_[driver.run.driver().index] = &driver;
  for (std::size_t place = first; place < driver.run.tasks().size(); ++place)
    jobs_[driver.run.tasks()[place]] = {&driver, place};
}

Admit Drivers::admit() const {
  return [&platform = run_->costs().platform(),
          further = site_ == nullptr ? nullptr : site_->further_jobs](Workflow& fragment) {
    fit_scripts(fragment, platform);
    require_needs_met(fragment, platform);
    for (const Step& step : fragment.steps) {
      if (further != nullptr && !further->has_place_for(step, platform))
        throw FileError(
            fragment.source +
            ": no further job of the run can have that; size the run yourself, as with sbatch -N");
    }
  };
}

Drivers::One* Drivers::driver_at(TaskId task) {
  const auto found = by_task_.empty() ? by_task_.end() : by_task_.find(run_->numbering.in_whole(task).index);
  return found == by_task_.end() ? nullptr : found->second;
}

Drivers::Job Drivers::job_at(TaskId task) const {
  const auto found = jobs_.empty() ? jobs_.end() : jobs_.find(run_->numbering.in_whole(task).index);
  return found == jobs_.end() ? Job{} : found->second;
}

bool Drivers::take_unchecked(TaskId task) {
  const Job job = job_at(task);
  if (job.driver != nullptr) job.driver->run.on_admitted(job.place);
  return job.driver != nullptr;
}

bool Drivers::take_runnable(TaskId task) {
  const Workflow& workflow = run_->costs().workflow();
  if (workflow.rules_of(task).capture != Capture::driver || workflow.tasks[task].role != Role::work)
    return false;
  if (driver_at(task) == nullptr) {
    capture::Entry entry;
    entry.set_driver(workflow.tasks[task].name);
    entry.set_opened(site_->round);
    site_->log->add(std::move(entry));
    One& added = drivers_.emplace_back(*run_, *site_, run_->numbering.in_whole(task), std::vector<TaskId>(),
                                       run_->workflow.admitting(admit()));
    index_tasks(added, 0);
    added.intake.submit_script();
  }
  driver_at(task)->run.on_driver_checked();
  return true;
}

bool Drivers::act() {
  bool has_acted = false;
  run_->least_forecast = Seconds{0};
  for (One& driver : drivers_) {
    if (!run_->engine.state().limits.is_stopping()) has_acted |= driver.run.act();
    driver.calls.answer_waiters();
    if (!has_ended(driver.run.jobs().jobs().front().progress))
      run_->least_forecast = run_->workflow.whole().least_makespan;
  }
  return has_acted;
}

void Drivers::tick() {
  constexpr Seconds kBetweenLooks{3};
  if (run_->now < next_tick_) return;
  next_tick_ = run_->now + kBetweenLooks;
  for (One& driver : drivers_) {
    if (!driver.run.is_closed()) driver.run.tick();
  }
  const std::string before = std::exchange(suspected_deadlock_, find_deadlock());
  if (before == suspected_deadlock_) deadlock_ = before;
}

std::string Drivers::find_deadlock() const {
  const engine::EngineState& state = run_->engine.state();
  if (drivers_.empty() || state.jobs.is_elastic() || has_growth()) return {};
  std::vector<std::string> waits;
  for (const NodeId node : run_->costs().nodes()) {
    if (state.health.state(node) != NodeState::up) return {};
    for (const TaskId task : state.nodes.running_on(node)) {
      if (state.rules_of(task).takes_no_core) continue;
      const auto [driver, place] = job_at(task);
      if (driver == nullptr) return {};
      const capture::CapturedJobs& jobs = driver->run.jobs();
      const std::optional<std::size_t> awaited = driver->calls.awaited_by(jobs.jobs()[place].id);
      if (!awaited) return {};
      waits.push_back(fmt::format("{0}/{1} waits for {0}/{2}", driver->run.name(), jobs.name_at(place),
                                  jobs.name_at(*awaited)));
    }
  }
  if (waits.empty() || std::ranges::none_of(drivers_, &DriverRun::has_queued_job, &One::run) ||
      std::ranges::any_of(drivers_, &DriverRun::may_free_job, &One::run))
    return {};
  return fmt::format(
      "every running job keeps its cores and memory while it waits for another, which leaves no room for "
      "that one: {}{}; give the run more room, as with --cores",
      waits.back(), waits.size() > 1 ? fmt::format(", and {} more likewise", waits.size() - 1) : "");
}

void Drivers::commit() {
  if (!drivers_.empty() && site_->log->has_unwritten()) site_->append(site_->log->take_unwritten());
}

void Drivers::on_call(NodeId node, const wire::Relayed& call) {
  capture::Call parsed;
  const auto has_caller = [&](const One& driver) {
    return driver.run.jobs().place_of(parsed.caller()).has_value();
  };
  const auto driver =
      parsed.ParseFromString(call.body()) ? std::ranges::find_if(drivers_, has_caller) : drivers_.end();
  if (driver != drivers_.end()) return driver->calls.on_call(parsed, node, call.number());
  capture::Answer answer;
  answer.set_error("the run does not know the job that this command belongs to");
  send_answer(answer, node, call.number(), run_->outbox);
}

void Drivers::on_start(const StartAttempt& start, wire::StartTask& order) {
  if (const One* const driver = driver_at(start.attempt.task)) return describe_driver(driver->run, order);
  const auto [driver, place] = job_at(start.attempt.task);
  if (driver == nullptr) return;
  if (driver->run.jobs().has_submitted(driver->run.jobs().jobs()[place].id)) driver->intake.note_files();
  std::vector<std::string> nodes{run_->agents.hello(start.node).node()};
  for (const NodeId partner : start.partners) nodes.push_back(run_->agents.hello(partner).node());
  driver->run.on_started(place, compress_hostlist(nodes));
  describe_captured_job(driver->run, place, run_->costs().workflow().step_of(start.attempt.task), *site_,
                        order);
}

void Drivers::on_attempt_ended(TaskId task, Outcome outcome) {
  const auto [driver, place] = job_at(task);
  const engine::TaskTable& tasks = run_->engine.state().tasks;
  if (driver == nullptr || tasks[task].is_cancelled || tasks[task].state == TaskState::succeeded ||
      tasks[task].state == TaskState::failed)
    return;
  driver->run.on_interrupted(place, outcome == Outcome::lost_node ? capture::NODE_FAIL : capture::PREEMPTED);
}

void Drivers::on_finished(TaskId task, TaskState state) {
  if (One* const driver = driver_at(task)) return driver->run.on_driver_finished();
  if (const Job job = job_at(task); job.driver != nullptr) job.driver->run.on_finished(job.place, state);
}

void Drivers::interrupt_unadopted() {
  for (One& driver : drivers_) driver.run.interrupt_unadopted();
}

std::optional<std::string> Drivers::command_of(TaskId task) const {
  const auto [driver, place] = job_at(task);
  if (driver == nullptr || place == 0) return std::nullopt;
  return capture::command_of(*site_->log, driver->run.jobs().group_at(place));
}

bool Drivers::has_growth() const {
  return std::ranges::any_of(drivers_, [](const One& driver) { return driver.run.has_growth(); });
}

bool Drivers::has_active_job() const {
  return std::ranges::any_of(drivers_, [](const One& driver) { return driver.run.has_active_job(); });
}

void Drivers::grow(Workflow& whole) {
  if (!has_growth()) return;
  std::vector<TaskId> redirected;
  for (One& driver : drivers_)
    std::ranges::copy(driver.run.take_redirected(), std::back_inserter(redirected));
  std::ranges::sort(redirected);
  capture::forget_waits(whole, redirected);
  capture::JobWiring wiring(whole, run_->workflow.admitting(admit()));
  for (One& driver : drivers_) {
    const std::size_t first = driver.run.tasks().size();
    driver.run.add_tasks(wiring);
    index_tasks(driver, first);
  }
  std::move(wiring).finish();
}

}  // namespace weft
