#include "app/sites/job_agents.hpp"

#include <thread>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "app/run/earlier_jobs.hpp"
#include "base/text.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/wire/task_job_files.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/pending_reason.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
namespace {

/// Slurm's scheduler may take this long to start a job on a free node.
constexpr Seconds kSchedulingDelay{5};

bool is_coordinator(const std::string& job_id) {
  return slurm::batch_script_of(job_id).find(shell_quote("--mode") + " " + shell_quote("jobs")) !=
         std::string::npos;
}

/// It gives nothing for a site that hides its nodes.
std::map<std::string, Resources> free_resources() try {
  std::map<std::string, Resources> free;
  for (const slurm::NodeRecord& record : slurm::read_node_records()) {
    if (record.is_idle() || record.state == "mix") free[record.node.name] = record.free;
  }
  return free;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

JobAgents::JobAgents(Site::Run run, const Platform& platform, Settings settings)
    : run_(std::move(run)),
      costs_(*run_.workflow, platform),
      most_jobs_(settings.most_jobs),
      submitter_(std::move(settings.submitter)),
      stuck_jobs_(settings.coordinator_job, is_coordinator) {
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
    const auto is_its = [&](const wire::AttemptId& stop) {
      return stop.task() == job.order.task() && stop.attempt() == job.order.attempt();
    };
    return std::ranges::any_of(message.orders().stops(), is_its) ||
           std::ranges::any_of(message.orders().checkpoints(), is_its, &wire::CheckpointOrder::attempt);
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
  if (std::cmp_greater_equal(std::ranges::count_if(jobs_, is_queued), most_jobs_)) return;

  wire::TaskJob order;
  *order.mutable_run() = run_.places;
  *order.mutable_task() = job->order;
  os::replace_file(file_of(*job, wire::kOrderExtension), order.SerializeAsString());
  const TaskSubmitter::Result submitted = submitter_.submit(
      {.log = run_.folder->logs() / "jobs.log",
       .command = {run_.config->weft_program, "task", "--scratch=" + slurm::setting("TmpFS"),
                   file_of(*job, wire::kOrderExtension)}},
      job->order, job->node, costs_);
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
    if (submitted.is_pinned) job->pin = job->node;
    job->pin_ends = now() + kSchedulingDelay + gain_of_pin(*job);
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
    if (files.contains(file_of(job, wire::kEndedExtension))) read_ending(job, {.state = "RUNNING"});
  }
}

void JobAgents::read_ending(Job& job, const slurm::OwnJob& in_slurm) {
  const os::Path file = file_of(job, wire::kEndedExtension);
  auto report = os::exists_after_refresh(file) ? wire::parse_ended_file(os::read_file(file)) : std::nullopt;
  if (report &&
      (outcome_of(report->ended()) != Outcome::stopped || job.is_cancelled || report->needs_another_job())) {
    // The node's clock is its own.
    AttemptEnded& ended = *report->mutable_ended();
    ended.set_start(later(now() - Seconds(ended.end() - ended.start()), job.submitted).count());
    ended.set_end(now().count());
    return end(job, std::move(*report));
  }
  // Only Slurm can say why it was stopped.
  if (!in_slurm.has_ended()) return;
  const std::string& state = in_slurm.state;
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
  if (!job.pin || job.pin_ends == kNever || now() < job.submitted + kSchedulingDelay) return;
  const std::string& node = costs_.platform().nodes[*job.pin].name;
  Seconds wait{0};
  if (now() < job.pin_ends && !std::exchange(job.was_wait_asked, true))
    wait = slurm::time_until_room_on(node);
  if (now() + wait < job.pin_ends) return;
  job.pin.reset();
  if (!slurm::change_pin(job.id, {})) return;
  report_news(
      job, "",
      fmt::format("{} may start on any node: waiting for {} would cost more than the {} that it gains",
                  job.order.name(), node, to_text(gain_of_pin(job))));
}

void JobAgents::move_pin_to_equal_node(Job& job, std::optional<Room>& room) {
  // Equal nodes never measure quite the same.
  constexpr double kAsFast = 0.85;
  const TaskId task{job.order.task()};
  if (!job.pin || costs_.partner_count(task) > 0 || now() < job.submitted + kSchedulingDelay) return;
  const NodeId pinned = *job.pin;
  const auto has_room = [&](NodeId node) {
    if (!room) room = free_resources();
    const auto free = room->find(costs_.platform().nodes[node].name);
    return free != room->end() && free->second.covers(costs_.needs(task));
  };
  for (const NodeId node : costs_.nodes()) {
    const bool is_equal = node != pinned && costs_.can_run(task, node) &&
                          costs_.run_time(task, node) * kAsFast <= costs_.run_time(task, job.node);
    if (!is_equal || !has_room(node)) continue;
    const std::string& name = costs_.platform().nodes[node].name;
    if (has_room(pinned) || !slurm::change_pin(job.id, {name})) return;
    if (room) room->at(name) -= costs_.needs(task);
    job.pin = node;
    job.was_wait_asked = false;
    job.pin_ends = later(job.pin_ends, now() + kSchedulingDelay);
    return;
  }
}

/// The pin may be the cause, so the job first gets a chance without it.
void JobAgents::give_up_on(Job& job, const std::string& reason) {
  stuck_jobs_.forget(job.id);
  if (std::exchange(job.pin, std::nullopt) && slurm::change_pin(job.id, {})) return;
  slurm::cancel_jobs({job.id});
  end(job, Outcome::could_not_start,
      fmt::format("its job {} can never start: {} ({})", job.id, slurm::PendingReason::of(reason).explanation,
                  reason));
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
  slurm::OwnJobs in_slurm;
  try {
    in_slurm = slurm::own_jobs();
    stuck_jobs_.update(in_slurm, now());
  } catch (const std::runtime_error& failure) {
    return spdlog::warn("{}", failure.what());
  }
  std::optional<Room> room;
  for (Job& job : jobs_) {
    if (job.id.empty() || job.is_over) continue;
    const slurm::OwnJob& seen = in_slurm[job.id];
    if (stuck_jobs_.contains(job.id)) {
      give_up_on(job, seen.reason);
    } else if (seen.is_pending()) {
      move_pin_to_equal_node(job, room);
      review_pin(job);
    } else if (seen.has_ended()) {
      read_ending(job, seen);
    }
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
