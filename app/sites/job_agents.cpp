#include "app/sites/job_agents.hpp"

#include <thread>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "app/run/earlier_jobs.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/wire/task_job_files.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {
namespace {

/// Slurm's scheduler may take this long to start a job on a free node.
constexpr Seconds kSchedulingDelay{5};

}  // namespace

JobAgents::JobAgents(Site::Run run, const Platform& platform, Settings settings)
    : run_(std::move(run)), costs_(*run_.workflow, platform), settings_(std::move(settings)) {
  end_earlier_jobs(*run_.folder, *run_.past, [this] {
    if (const auto signal = run_.signals->take_stop_request()) throw StopRequested(*signal);
  });
  std::filesystem::create_directories(run_.folder->jobs());
}

JobAgents::~JobAgents() {
  try {
    os::remove_tree(run_.folder->jobs());
    cancel([](const Job&) { return true; });
  } catch (const std::exception& failure) {
    spdlog::error("cannot cancel the tasks' jobs: {}", failure.what());
  }
}

os::Path JobAgents::file_of(const Job& job, std::string_view extension) const {
  return run_.folder->jobs() / fmt::format("{}-{}-{}-{}{}", run_.past->epoch, job.order.task(),
                                           job.order.attempt(), job.refusals, extension);
}

void JobAgents::send(NodeId node, const wire::ToAgent& message) {
  if (message.has_stop()) cancel([](const Job&) { return true; });
  if (!message.has_orders()) return;
  last_order_time_ = Seconds(message.orders().time());
  since_last_order_.restart();
  for (const wire::StartTask& order : message.orders().starts()) jobs_.push_back({order, node});
  cancel([&](const Job& job) {
    return std::ranges::any_of(message.orders().stops(), [&](const wire::AttemptId& stop) {
      return stop.task() == job.order.task() && stop.attempt() == job.order.attempt();
    });
  });
}

void JobAgents::cancel(const std::function<bool(const Job&)>& chosen) {
  std::vector<std::string> ids;
  for (Job& job : jobs_) {
    if (job.is_over || !chosen(job) || std::exchange(job.is_cancelled, true)) continue;
    if (job.id.empty()) end(job, Outcome::stopped, "weft stopped it");
    if (!job.id.empty()) ids.push_back(job.id);
    next_slurm_query_ = now();
  }
  slurm::cancel_jobs(ids);
}

/// The limit must be enough on any node, and it doubles with each retry.
std::optional<Seconds> JobAgents::time_limit_of(const Job& job) const {
  constexpr double kMargin = 3;
  constexpr Seconds kToStartAndEnd{180};
  const TaskId task{job.order.task()};
  const Step& step = run_.workflow->step_of(task);
  Seconds longest{0};
  for (const NodeId node : costs_.kinds().examples())
    longest = later(longest, costs_.can_run(task, node) ? costs_.run_time(task, node) : Seconds{0});
  const auto wrapped = step.batch ? step.batch->wrapped_time_limit : std::nullopt;
  if (job.order.timeout_seconds() == 0 && !wrapped && step.estimate.is_guess()) return std::nullopt;
  Seconds limit = job.order.timeout_seconds() > 0
                      ? Seconds(job.order.timeout_seconds())
                      : longest * kMargin * std::exp2(std::min(job.order.attempt() - 1, 10U));
  limit = later(limit, wrapped.value_or(Seconds{0}));
  if (const Setup* const setup = run_.workflow->setup_of(task))
    limit += setup->timeout.value_or(setup->estimate * kMargin);
  // A script's own limit is the job's, as it would be without weft.
  if (!step.batch || job.order.timeout_seconds() == 0) limit += kToStartAndEnd;
  for (const std::string& name :
       step.batch && !step.batch->partitions.empty() ? step.batch->partitions : settings_.partitions) {
    if (settings_.max_times.contains(name)) limit = sooner(limit, settings_.max_times.at(name));
  }
  return limit;
}

slurm::TaskJob JobAgents::describe(const Job& job) const {
  slurm::TaskJob described{
      .step = &run_.workflow->step_of(TaskId{job.order.task()}),
      .name = job.order.name(),
      .memory = {job.order.memory_bytes()},
      .time_limit = time_limit_of(job),
      .partitions = settings_.partitions,
      .log = run_.folder->logs() / "jobs.log",
      .command = {run_.config->weft_program, "task", "--scratch=" + slurm::setting("TmpFS"),
                  file_of(job, wire::kOrderExtension)}};
  if (described.places_itself()) return described;
  for (const wire::StartTask::Share& share : job.order.shares()) described.nodes.push_back(share.node());
  if (described.nodes.empty()) described.nodes.push_back(costs_.platform().nodes[job.node].name);
  return described;
}

Seconds JobAgents::gain_of_pin(const Job& job) const {
  const TaskId task{job.order.task()};
  Seconds total{0};
  double others = 0;
  for (const NodeId node : costs_.nodes()) {
    if (node == job.node || !costs_.can_run(task, node)) continue;
    total += costs_.run_time(task, node);
    ++others;
  }
  return others == 0 ? kNever : later((total / others) - costs_.run_time(task, job.node), Seconds{0});
}

void JobAgents::submit_one() {
  constexpr Seconds kAfterRefusal{30};
  const auto job = std::ranges::find_if(jobs_, [](const Job& any) { return any.id.empty() && !any.is_over; });
  if (job == jobs_.end() || now() < next_submission_) return;
  const auto is_queued = [](const Job& any) { return !any.id.empty(); };
  if (std::cmp_greater_equal(std::ranges::count_if(jobs_, is_queued), settings_.most_jobs)) return;

  wire::TaskJob order;
  *order.mutable_run() = run_.places;
  *order.mutable_task() = job->order;
  os::replace_file(file_of(*job, wire::kOrderExtension), order.SerializeAsString());
  const slurm::TaskJob described = describe(*job);
  const slurm::Submitted submitted = slurm::submit_task_job(described.flags(settings_.workflow_flags));
  if (submitted.is_for_now) {
    next_submission_ = now() + kAfterRefusal;
    // Slurm may have taken a job that it did not answer for, and that one must find no order.
    std::filesystem::remove(file_of(*job, wire::kOrderExtension));
    ++job->refusals;
    if (!std::exchange(has_reported_limit_, true))
      report_news(*job, "", "Slurm takes no more jobs for now, so tasks wait: " + submitted.refusal);
  } else if (submitted.job_id.empty()) {
    end(*job, Outcome::could_not_start, submitted.refusal);
  } else {
    job->id = submitted.job_id;
    job->submitted = now();
    next_slurm_query_ = sooner(next_slurm_query_, now() + kSchedulingDelay);
    if (!described.nodes.empty()) job->pin_ends = now() + kSchedulingDelay + gain_of_pin(*job);
    report_news(*job);
  }
}

void JobAgents::read_result_files() {
  std::set<os::Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(run_.folder->jobs()))
    files.insert(entry.path());
  for (Job& job : jobs_) {
    if (job.is_over || !files.contains(file_of(job, wire::kBeganExtension))) continue;
    if (!std::exchange(job.has_begun, true))
      report_news(job, os::read_file(file_of(job, wire::kBeganExtension)));
    if (files.contains(file_of(job, wire::kEndedExtension))) read_ending(job, "RUNNING");
  }
}

void JobAgents::read_ending(Job& job, const std::string& state) {
  const os::Path file = file_of(job, wire::kEndedExtension);
  auto report = os::exists_after_refresh(file) ? wire::parse_ended_file(os::read_file(file)) : std::nullopt;
  if (report && (outcome_of(report->ended()) != Outcome::stopped || job.is_cancelled)) {
    // The node's clock is its own.
    AttemptEnded& ended = *report->mutable_ended();
    ended.set_start(later(now() - Seconds(ended.end() - ended.start()), job.submitted).count());
    ended.set_end(now().count());
    return end(job, std::move(*report));
  }
  // Only Slurm can say why it was stopped.
  if (!slurm::is_final_state(state)) return;
  if (job.is_cancelled) return end(job, Outcome::stopped, "weft stopped it");
  const std::map<std::string_view, Outcome> outcomes{{"PREEMPTED", Outcome::stopped},
                                                     {"NODE_FAIL", Outcome::lost_node},
                                                     {"BOOT_FAIL", Outcome::lost_node},
                                                     {"TIMEOUT", Outcome::timeout},
                                                     {"OUT_OF_MEMORY", Outcome::out_of_memory}};
  end(job, outcomes.contains(state) ? outcomes.at(state) : Outcome::signal,
      fmt::format("its job {} ended as {}{}", job.id, state.empty() ? "unknown" : state,
                  state == "FAILED" ? "; see logs/jobs.log in the run folder" : ""));
}

/// Unpins a job whose wait for its node costs more than it gains. Slurm is asked once how long the wait may
/// be; if that answer is wrong, the pin goes when the wait has used up the gain.
void JobAgents::review_pin(Job& job) {
  if (job.pin_ends == kNever || now() < job.submitted + kSchedulingDelay) return;
  Seconds wait{0};
  if (now() < job.pin_ends && !std::exchange(job.was_wait_asked, true))
    wait = slurm::time_until_room_on(costs_.platform().nodes[job.node].name);
  if (now() + wait < job.pin_ends) return;
  job.pin_ends = kNever;
  if (!slurm::drop_pin(job.id)) return;
  report_news(
      job, "",
      fmt::format("{} may start on any node: waiting for {} would cost more than the {} that it gains",
                  job.order.name(), costs_.platform().nodes[job.node].name, to_text(gain_of_pin(job))));
}

/// One query covers all jobs. The older the jobs are, the less often it is made.
void JobAgents::ask_slurm() {
  Seconds youngest = kNever;
  for (const Job& job : jobs_) {
    if (!job.id.empty()) youngest = sooner(youngest, job.is_cancelled ? Seconds{0} : now() - job.submitted);
  }
  const bool is_stopping = std::ranges::any_of(jobs_, &Job::is_cancelled);
  next_slurm_query_ = now() + std::clamp(youngest == kNever ? Seconds{0} : youngest / 4,
                                         is_stopping ? Seconds{1} : kSchedulingDelay, Seconds{60});
  if (youngest == kNever) return;
  std::map<std::string, std::string> states;
  try {
    states = slurm::job_states();
  } catch (const std::runtime_error& failure) {
    return spdlog::warn("{}", failure.what());
  }
  for (Job& job : jobs_) {
    if (job.id.empty() || job.is_over) continue;
    if (states[job.id] == "PENDING") review_pin(job);
    if (slurm::is_final_state(states[job.id])) read_ending(job, states[job.id]);
  }
}

void JobAgents::report_news(const Job& job, const std::string& node, const std::string& incident) {
  wire::FromAgent message;
  wire::JobNews& news = *message.mutable_reports()->add_jobs();
  news.set_task(job.order.task());
  news.set_attempt(job.order.attempt());
  news.set_job_id(job.id);
  news.set_node(node);
  news.set_incident(incident);
  events_.emplace_back(AgentReport{job.node, std::move(message)});
}

void JobAgents::end(Job& job, wire::AttemptReport report) {
  report.mutable_ended()->set_task(job.order.task());
  report.mutable_ended()->set_attempt(job.order.attempt());
  wire::FromAgent message;
  *message.mutable_reports()->add_attempts() = std::move(report);
  events_.emplace_back(AgentReport{job.node, std::move(message)});
  for (const std::string_view extension :
       {wire::kOrderExtension, wire::kBeganExtension, wire::kEndedExtension})
    os::remove_tree(file_of(job, extension));
  job.is_over = true;
  // The end of a job may have made room in the queue.
  next_submission_ = sooner(next_submission_, now() + Seconds{1});
}

void JobAgents::end(Job& job, Outcome outcome, const std::string& cause) {
  wire::AttemptReport report;
  set_outcome(*report.mutable_ended(), outcome, cause);
  end(job, std::move(report));
}

std::optional<AgentEvent> JobAgents::next_event(Seconds timeout) {
  constexpr Seconds kBetweenPolls{0.5};
  if (!wire::wait_for_input({}, std::array{run_.signals->descriptor()},
                            events_.empty() ? later(timeout, Seconds{0}) : Seconds{0})
           .empty()) {
    if (const auto signal = run_.signals->take_stop_request()) throw StopRequested(*signal);
  }
  if (now() >= next_file_poll_) {
    next_file_poll_ = now() + kBetweenPolls;
    read_result_files();
  }
  if (now() >= next_slurm_query_) ask_slurm();
  // A job is still in the queue for a moment after it has written its result.
  for (Job& job : jobs_)
    job.lingers_until = job.is_over ? sooner(job.lingers_until, now() + Seconds{1}) : kNever;
  jobs_.remove_if([&](const Job& job) { return now() >= job.lingers_until; });
  submit_one();
  return event_at_hand();
}

std::optional<AgentEvent> JobAgents::event_at_hand() {
  if (events_.empty()) return std::nullopt;
  AgentEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

}  // namespace weft::app
