#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/jobs/job_files.hpp"
#include "app/sites/site.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/fleet/fleet.hpp"
#include "slurm/commands/further_jobs.hpp"
#include "slurm/commands/stuck_jobs.hpp"

namespace weft::app {

/// The Slurm jobs that a run has besides its own. It submits them, lets their agents into the fleet, and
/// finds out when they end. Each is known by the first of the fleet's nodes that stand for it. When it is
/// destroyed, none is left in the queue.
class FurtherJobs {
 public:
  struct Request {
    std::vector<NodeId> nodes;
    /// The job's order keeps this for the next coordinator.
    wire::FurtherJob::Note note;
    /// It gets the command that the job must run, and its log.
    std::function<slurm::Submitted(const os::Arguments&, const os::Path&)> submit;
    /// This is set for the job of one task, and names its log.
    std::string task_log;
    /// It is called whenever Slurm says that the job still waits. If `is_stuck`, it must say whether it has
    /// changed the job, so that it deserves another chance.
    std::function<bool(bool is_stuck)> on_pending = [](bool) { return false; };
  };

  /// Slurm's scheduler may take this long to start a job on a free node.
  static constexpr Seconds kSchedulingDelay{5};

  /// A job of the last coordinator that has not ended.
  struct Inherited {
    std::string name;
    std::string job_id;
    wire::FurtherJob::Note note;
  };
  static std::vector<Inherited> inherited_in(const RunFolder& run);
  /// Cancels all jobs of earlier coordinators, and waits until they have ended.
  static void end_earlier(const Site::Run& run);

  /// Asks Slurm how long a job that is running can still run tasks.
  static Seconds time_for_tasks(const std::string& job_id);

  /// The fleet and all that the run refers to must outlive it.
  FurtherJobs(Fleet& fleet, const Site::Run& run, const std::string& own_job);
  FurtherJobs(const FurtherJobs&) = delete;
  FurtherJobs& operator=(const FurtherJobs&) = delete;
  ~FurtherJobs();

  void add(Request request);
  /// With `has_started`, its agents only rejoin, and no JobEvent tells of its start.
  void adopt(const Inherited& job, std::vector<NodeId> nodes, bool has_started);
  /// Waits for the agents on these nodes of adopted jobs. Other jobs may start meanwhile.
  void await(const std::vector<NodeId>& nodes);
  /// No further event tells of the job or its agents.
  void end(NodeId node);
  /// Has Slurm end a job whose agents cannot be told to. An event tells when that is done.
  void cancel(NodeId node);
  /// Counts the jobs that may be in the queue, including those that are leaving.
  std::size_t size() const { return jobs_.size() + leaving_.size(); }
  /// Cancels the jobs that have not started, as the run is stopping.
  void withdraw_queued();

  /// These give the fleet's events too. The first waits as LiveAgents::next_event does.
  std::optional<AgentEvent> next_event(Seconds timeout);
  std::optional<AgentEvent> event_at_hand();

 private:
  struct Job {
    std::string name;
    Request request;
    /// The id is empty until Slurm has taken the job.
    std::string id;
    Seconds submitted{0};
    /// Slurm was first seen to run it then.
    Seconds seen_running = kNever;
    bool has_started = false;
    /// It is cancelled, or its agents have exited, so Slurm will soon say how it ended.
    bool is_ending = false;
    /// Its end has been told.
    bool is_over = false;
  };

  /// A job that was told to end, and is cancelled if it has not by that time.
  struct Leaving {
    std::string id;
    Seconds patience_ends;
  };

  Job* job_on(NodeId node);
  JobFiles files_of(const std::string& name) const { return {*run_, name}; }
  void expect_agents(const Job& job);
  void submit_one();
  void look_at_files();
  void ask_slurm();
  void review(Job& job, const slurm::OwnJob& seen);
  void on_joined(Job& job);
  void fail(Job& job, const std::string& why, bool is_for_good);
  void expect_end(Job& job);
  void on_ended(Job& job, const std::string& state);
  /// Gives false for an event that only this class needs.
  bool is_for_caller(const AgentEvent& event);
  Seconds now() const { return clock_.elapsed(); }

  Fleet* fleet_;
  const RunFolder* run_;
  os::Path weft_program_;
  std::string own_job_;
  int epoch_;
  slurm::StuckJobs stuck_jobs_;
  os::Stopwatch clock_;

  std::map<NodeId, Job> jobs_;
  /// By name.
  std::map<std::string, Leaving> leaving_;
  /// The first come before the fleet's events. The ends come after, so that no last report is missed.
  std::deque<JobEvent> events_;
  std::deque<JobEvent> ends_;
  int named_ = 0;
  Seconds next_submission_{0};
  Seconds after_refusal_{1};
  Seconds next_look_{0};
  Seconds next_query_{0};
};

}  // namespace weft::app
