#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/jobs/further_jobs.hpp"
#include "app/jobs/task_pins.hpp"
#include "app/jobs/task_submitter.hpp"

namespace weft::app {

/// The agents of --dag-mode=jobs. Each attempt gets a further job, whose agent runs only that. To the
/// coordinator, every planned node seems to have an agent that is always up.
class JobAgents final : public LiveAgents {
 public:
  struct Settings {
    std::string coordinator_job;
    TaskSubmitter::Settings submitter;
    std::size_t most_jobs = 1;
  };

  /// The platform must outlive it.
  JobAgents(const Site::Run& run, const Platform& platform, Settings settings);

  bool is_up(NodeId /*node*/) const override { return true; }
  const wire::Hello& hello(NodeId /*node*/) const override { return wire::Hello::default_instance(); }
  void send(NodeId node, const wire::ToAgent& message) override;
  void restart(NodeId /*node*/) override {}
  void on_grown(const Workflow& workflow) override { costs_ = Costs(workflow, costs_.platform()); }
  std::optional<AgentEvent> next_event(Seconds timeout) override;
  std::optional<AgentEvent> event_at_hand() override;

 private:
  struct TaskAttempt {
    wire::StartTask order;
    NodeId planned{};
    /// This is the fleet's node for its job, once there is room for one.
    std::optional<NodeId> node;
    std::string job_id;
    std::optional<TaskPins::Pin> pin;
    bool has_begun = false;
    bool is_stopped = false;
    /// It must have saved its state by the deadline, and is asked to at `time_to_save`.
    Seconds deadline = kNever;
    Seconds time_to_save = kNever;
    bool is_out_of_time = false;
    /// The report waits here while the task's node-local outputs are saved.
    std::optional<wire::AttemptReport> report;
  };
  using Key = std::pair<std::uint32_t, std::uint32_t>;
  static Key key_of(const TaskAttempt& attempt) { return {attempt.order.task(), attempt.order.attempt()}; }

  void ask_for_jobs();
  bool on_pending(TaskAttempt& attempt, bool is_stuck);
  void stop(Key key, const wire::ToAgent& message);
  void watch(TaskAttempt& attempt, NodeId node);

  void on(TaskAttempt& attempt, const JobEvent& event);
  void on(TaskAttempt& attempt, const AgentJoined& joined);
  void on(TaskAttempt& attempt, const AgentReport& report);
  void on(TaskAttempt& /*attempt*/, const AgentLost& /*lost*/) {}
  void take(const AgentEvent& event);
  /// Sends the first orders of the agent's incarnation.
  void welcome(const TaskAttempt& attempt, NodeId node, bool is_first);
  void begin(TaskAttempt& attempt, const JobEvent& started);
  void on_report(TaskAttempt& attempt, NodeId node, wire::AttemptReport report);

  void report_news(const TaskAttempt& attempt, const std::string& host = {},
                   const std::string& incident = {});
  // These two destroy the attempt.
  void end(const TaskAttempt& attempt, wire::AttemptReport report);
  void end(const TaskAttempt& attempt, Outcome outcome, const std::string& cause);
  Seconds now() const { return last_order_time_ + since_last_order_.elapsed(); }

  Costs costs_;
  std::size_t most_jobs_;
  std::string output_folder_;
  std::uint32_t epoch_;
  /// An attempt outlasts its agent's lease by this much, as Slurm usually tells if its node is lost.
  Seconds patience_;
  TaskSubmitter submitter_;
  TaskPins pins_{costs_};
  Fleet fleet_;
  FurtherJobs jobs_;

  std::map<Key, TaskAttempt> attempts_;
  /// These have no job yet, and go in this order.
  std::deque<Key> waiting_;
  std::map<NodeId, Key> attempts_on_;
  std::set<NodeId> vacant_;
  std::deque<AgentEvent> events_;
  Seconds last_order_time_{0};
  os::Stopwatch since_last_order_;
  bool has_reported_limit_ = false;
};

}  // namespace weft::app
