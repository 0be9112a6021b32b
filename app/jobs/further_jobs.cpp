#include "app/jobs/further_jobs.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <thread>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/run/earlier_jobs.hpp"
#include "base/text.hpp"
#include "slurm/commands/job_template.hpp"
#include "slurm/commands/pending_reason.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
namespace {

bool is_coordinator(const std::string& job_id) {
  const std::string script = slurm::batch_script_of(job_id);
  return std::ranges::any_of(std::array{"jobs", "elastic"}, [&](const char* mode) {
    return script.find(shell_quote("--mode") + " " + shell_quote(mode)) != std::string::npos;
  });
}

}  // namespace

std::vector<FurtherJobs::Inherited> FurtherJobs::inherited_in(const RunFolder& run) {
  std::vector<Inherited> jobs;
  for (const std::string& name : JobFiles::names_with(run, JobFiles::kId)) {
    const JobFiles files(run, name);
    wire::FurtherJob order;
    if (os::exists_after_refresh(files.order()) && order.ParseFromString(os::read_file(files.order())))
      jobs.push_back({name, os::read_file(files.id()), order.note()});
  }
  return jobs;
}

void FurtherJobs::end_earlier(const Site::Run& run) {
  end_earlier_jobs(*run.folder, *run.past, [&] {
    if (const auto signal = run.signals->take_stop_request()) throw StopRequested(*signal);
  });
}

Seconds FurtherJobs::time_for_tasks(const std::string& job_id) try {
  const slurm::JobTime time = slurm::JobTime::of(job_id);
  return time.limit && time.left ? slurm::JobTemplate::usable_time(*time.limit, *time.left) : kNever;
} catch (const std::runtime_error& failure) {
  spdlog::warn("{}", failure.what());
  return kNever;
}

FurtherJobs::FurtherJobs(Fleet& fleet, const Site::Run& run, const std::string& own_job)
    : fleet_(&fleet),
      run_(run.folder),
      weft_program_(run.config->weft_program),
      own_job_(own_job),
      epoch_(run.past->epoch),
      stuck_jobs_(own_job, is_coordinator, [] { return slurm::read_node_records(); }) {
  JobFiles::create_folder(*run_);
}

FurtherJobs::~FurtherJobs() {
  // A job that ends by itself counts as completed, and not as cancelled.
  constexpr Seconds kLongestWait{3};
  try {
    while (!jobs_.empty()) end(jobs_.begin()->first);
    for (const os::Stopwatch waited; !leaving_.empty() && waited.elapsed() < kLongestWait;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      look_at_files();
    }
    std::vector<std::string> ids;
    ids.reserve(leaving_.size());
    for (const auto& [name, job] : leaving_) ids.push_back(job.id);
    slurm::cancel_jobs(ids);
  } catch (const std::exception& failure) {
    spdlog::error("cannot cancel the further jobs: {}", failure.what());
  }
  os::remove_tree(run_->jobs());
}

FurtherJobs::Job* FurtherJobs::job_on(NodeId node) {
  const auto after = jobs_.upper_bound(node);
  if (after == jobs_.begin()) return nullptr;
  Job& job = std::prev(after)->second;
  return node <= job.request.nodes.back() ? &job : nullptr;
}

void FurtherJobs::expect_agents(const Job& job) {
  for (int rank = 0; const NodeId node : job.request.nodes)
    fleet_->expect(node, fmt::format("{}.{}", job.name, rank++));
}

void FurtherJobs::add(Request request) {
  const NodeId node = request.nodes.front();
  jobs_[node] = {.request = std::move(request)};
}

void FurtherJobs::adopt(const Inherited& job, std::vector<NodeId> nodes, bool has_started) {
  const NodeId node = nodes.front();
  expect_agents(
      jobs_[node] = {
          .name = job.name, .request = {std::move(nodes)}, .id = job.job_id, .has_started = has_started});
}

void FurtherJobs::await(const std::vector<NodeId>& nodes) {
  fleet_->await(nodes);
  for (auto& [node, job] : jobs_) {
    if (!job.has_started) on_joined(job);
  }
}

void FurtherJobs::end(NodeId node) {
  constexpr Seconds kToLeave{20};
  const auto entry = jobs_.extract(node);
  if (!entry) return;
  const Job& job = entry.mapped();
  for (auto* const events : {&events_, &ends_})
    std::erase_if(*events, [&](const JobEvent& event) { return event.node == node; });
  const bool can_leave =
      job.has_started && !job.is_over &&
      std::ranges::all_of(job.request.nodes, [&](NodeId any) { return fleet_->is_up(any); });
  for (const NodeId any : job.request.nodes) fleet_->dismiss(any);
  if (job.id.empty()) return;
  if (can_leave) {
    os::remove_tree(files_of(job.name).id());
    leaving_[job.name] = {job.id, now() + kToLeave};
    return;
  }
  if (!job.is_over && !job.is_ending) slurm::cancel_jobs({job.id});
  files_of(job.name).remove();
}

void FurtherJobs::expect_end(Job& job) {
  job.is_ending = true;
  next_query_ = now();
}

void FurtherJobs::cancel(NodeId node) {
  Job& job = jobs_.at(node);
  if (job.is_ending || job.is_over) return;
  slurm::cancel_jobs({job.id});
  expect_end(job);
}

void FurtherJobs::withdraw_queued() {
  std::vector<std::string> ids;
  for (auto& [node, job] : jobs_) {
    if (!job.has_started && !std::exchange(job.is_over, true) && !job.id.empty()) ids.push_back(job.id);
  }
  slurm::cancel_jobs(ids);
}

void FurtherJobs::submit_one() {
  const auto entry = std::ranges::find_if(
      jobs_, [](const auto& any) { return any.second.id.empty() && !any.second.is_over; });
  if (entry == jobs_.end() || now() < next_submission_) return;
  Job& job = entry->second;
  // Slurm may have taken a job that it did not answer for, so each try has a new name.
  job.name = fmt::format("{}-{}", epoch_, ++named_);
  const JobFiles files = files_of(job.name);
  wire::FurtherJob order;
  *order.mutable_bootstrap() = fleet_->bootstrap();
  order.set_own_job(own_job_);
  *order.mutable_note() = job.request.note;
  order.set_task_log(job.request.task_log);
  os::replace_file(files.order(), order.SerializeAsString());

  const slurm::Submitted submitted =
      job.request.submit({weft_program_, "further-job", run_->path(), job.name}, run_->logs() / "jobs.log");
  if (submitted.job_id.empty()) {
    files.remove();
    if (submitted.is_refused()) return fail(job, "Slurm refused a job: " + submitted.refusal, true);
    spdlog::warn("Slurm takes no more jobs for now: {}", submitted.refusal);
    events_.push_back({.node = entry->first, .what = JobEvent::What::delayed, .why = submitted.refusal});
    next_submission_ = now() + std::exchange(after_refusal_, sooner(after_refusal_ * 2, Seconds{30}));
    return;
  }
  after_refusal_ = Seconds{1};
  job.id = submitted.job_id;
  job.submitted = now();
  os::replace_file(files.id(), job.id);
  expect_agents(job);
  next_query_ = sooner(next_query_, now() + kSchedulingDelay);
  events_.push_back({entry->first, JobEvent::What::queued, job.id});
}

void FurtherJobs::look_at_files() {
  for (const std::string& name : JobFiles::names_with(*run_, JobFiles::kEnded)) {
    if (leaving_.erase(name) > 0) {
      files_of(name).remove();
      // Its place in the queue is free now.
      next_submission_ = sooner(next_submission_, now() + Seconds{1});
    }
    const auto entry = std::ranges::find(jobs_, name, [](const auto& any) { return any.second.name; });
    if (entry != jobs_.end() && !entry->second.is_ending) expect_end(entry->second);
  }
  std::erase_if(leaving_, [&](const auto& entry) {
    if (now() < entry.second.patience_ends) return false;
    slurm::cancel_jobs({entry.second.id});
    files_of(entry.first).remove();
    return true;
  });
}

/// One query covers all jobs. The older they are, the less often it is made.
void FurtherJobs::ask_slurm() {
  Seconds youngest = kNever;
  std::set<std::string> ids;
  for (const auto& [node, job] : jobs_) {
    if (job.id.empty() || job.is_over) continue;
    ids.insert(job.id);
    youngest = sooner(youngest, job.has_started ? std::chrono::hours(1) : now() - job.submitted);
  }
  const bool is_any_ending =
      std::ranges::any_of(jobs_, [](const auto& any) { return any.second.is_ending && !any.second.is_over; });
  next_query_ =
      now() + (is_any_ending ? Seconds{1} : std::clamp(youngest / 4, kSchedulingDelay, Seconds{60}));
  if (youngest == kNever) return;
  slurm::OwnJobs in_slurm;
  try {
    in_slurm = slurm::own_jobs();
    stuck_jobs_.update(in_slurm, ids, now());
  } catch (const std::runtime_error& failure) {
    return spdlog::warn("{}", failure.what());
  }
  for (auto& [node, job] : jobs_) {
    if (!job.id.empty() && !job.is_over) review(job, in_slurm[job.id]);
  }
}

void FurtherJobs::review(Job& job, const slurm::OwnJob& seen) {
  constexpr Seconds kLongestProlog{360};
  if (seen.has_ended()) return on_ended(job, seen.state);
  if (job.has_started) return;
  if (seen.state == "RUNNING") job.seen_running = sooner(job.seen_running, now());
  const bool is_stuck = stuck_jobs_.contains(job.id);
  if (seen.is_pending() && job.request.on_pending(is_stuck) && is_stuck) return stuck_jobs_.forget(job.id);
  if (is_stuck) {
    const slurm::PendingReason reason = slurm::PendingReason::of(seen.reason);
    const char* const advice =
        reason.remedy == slurm::Remedy::other_request
            ? ""
            : "; if your other runs are in its way, resume this one when they have ended";
    fail(job,
         fmt::format("job {} can never start: {} ({}){}", job.id, reason.explanation, seen.reason, advice),
         true);
  } else if (now() > job.seen_running + kLongestProlog) {
    fail(job,
         fmt::format("no agent of job {} has joined the run; see logs/jobs.log in the run folder", job.id),
         false);
  } else if (seen.is_pending() && seen.start > os::unix_now()) {
    events_.push_back({.node = job.request.nodes.front(),
                       .what = JobEvent::What::expected,
                       .time = seen.start.value_or(Seconds{0}) - os::unix_now()});
  }
}

void FurtherJobs::fail(Job& job, const std::string& why, bool is_for_good) {
  if (!job.id.empty()) slurm::cancel_jobs({job.id});
  job.is_over = true;
  events_.push_back({.node = job.request.nodes.front(),
                     .what = JobEvent::What::failed,
                     .why = why,
                     .is_for_good = is_for_good});
}

void FurtherJobs::on_ended(Job& job, const std::string& state) {
  const bool is_stopped = state == "PREEMPTED" || state == "TIMEOUT" || state == "CANCELLED";
  const os::Path told = files_of(job.name).ended();
  std::string why = fmt::format("job {} ended as {}", job.id, state.empty() ? "unknown" : state);
  if (const std::string text = os::exists_after_refresh(told) ? os::read_file(told) : ""; !text.empty()) {
    why += ": " + text;
  } else if (state == "FAILED" || state == "COMPLETED") {
    why += "; see the logs in the run folder";
  }
  job.is_over = true;
  // A node that Slurm has given up may only be cut off, so its tasks count as running until their leases end.
  for (const NodeId node : state == "NODE_FAIL" ? std::vector<NodeId>() : job.request.nodes)
    fleet_->on_ended(node, why, is_stopped);
  ends_.push_back({.node = job.request.nodes.front(),
                   .what = job.has_started ? JobEvent::What::ended : JobEvent::What::failed,
                   .why = why,
                   .state = state});
}

void FurtherJobs::on_joined(Job& job) {
  if (job.is_over ||
      !std::ranges::all_of(job.request.nodes, [&](NodeId node) { return fleet_->is_up(node); }))
    return;
  job.has_started = true;
  JobEvent started{.node = job.request.nodes.front(), .what = JobEvent::What::started};
  started.each = {std::numeric_limits<int>::max(), kUnlimitedMemory, std::numeric_limits<int>::max()};
  for (const NodeId node : job.request.nodes) {
    const wire::Hello& hello = fleet_->hello(node);
    started.hosts.push_back(hello.node());
    started.each = least_of(started.each, {hello.cores(), {hello.memory_bytes()}, hello.gpus_size()});
  }
  started.time = time_for_tasks(job.id);
  events_.push_back(std::move(started));
}

bool FurtherJobs::is_for_caller(const AgentEvent& event) {
  Job* const job = job_on(node_of(event));
  if (job == nullptr || job->has_started) return true;
  if (std::holds_alternative<AgentJoined>(event)) on_joined(*job);
  return false;
}

std::optional<AgentEvent> FurtherJobs::event_at_hand() {
  while (events_.empty()) {
    auto event = fleet_->event_at_hand();
    if (event ? is_for_caller(*event) : ends_.empty()) return event;
    if (!event) events_ = std::exchange(ends_, {});
  }
  AgentEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

std::optional<AgentEvent> FurtherJobs::next_event(Seconds timeout) {
  constexpr Seconds kBetweenLooks{0.5};
  submit_one();
  if (now() >= next_look_) {
    next_look_ = now() + kBetweenLooks;
    if (!jobs_.empty() || !leaving_.empty()) look_at_files();
  }
  if (now() >= next_query_) ask_slurm();
  if (!events_.empty() || !ends_.empty()) return event_at_hand();
  auto event = fleet_->next_event(timeout);
  return !event || is_for_caller(*event) ? std::move(event) : event_at_hand();
}

}  // namespace weft::app
