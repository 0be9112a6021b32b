#pragma once

#include <deque>
#include <list>

#include "app/sites/site.hpp"
#include "app/sites/task_submitter.hpp"
#include "base/os/stopwatch.hpp"
#include "slurm/commands/stuck_jobs.hpp"
#include "weft/model/costs.hpp"

namespace weft::app {

/// Stands in for agents under --dag-mode=jobs: it submits each attempt to Slurm, and reports what becomes of
/// it. When it is destroyed, it cancels the jobs that are left.
class JobAgents final : public LiveAgents {
 public:
  struct Settings {
    std::string coordinator_job;
    TaskSubmitter::Settings submitter;
    std::size_t most_jobs = 1;
  };

  /// The platform must outlive it. It first ends the jobs of an earlier coordinator.
  JobAgents(Site::Run run, const Platform& platform, Settings settings);
  ~JobAgents() override;

  bool is_up(NodeId /*node*/) const override { return true; }
  const wire::Hello& hello(NodeId /*node*/) const override { return wire::Hello::default_instance(); }
  void send(NodeId node, const wire::ToAgent& message) override;
  void restart(NodeId /*node*/) override {}
  void on_grown(const Workflow& workflow) override {
    run_.workflow = &workflow;
    costs_ = Costs(workflow, costs_.platform());
  }
  std::optional<AgentEvent> next_event(Seconds timeout) override;
  std::optional<AgentEvent> event_at_hand() override;

 private:
  struct Job {
    wire::StartTask order;
    NodeId node{};
    /// The id is empty until the job is submitted.
    std::string id;
    Seconds submitted{0};
    /// This is the planned node, or an equal one. It is empty if the job may start on any node.
    std::optional<NodeId> pin;
    /// Waiting for that node pays until then.
    Seconds pin_ends = kNever;
    Seconds lingers_until = kNever;
    /// Slurm has refused the job this often.
    int refusals = 0;
    bool was_wait_asked = false;
    bool has_begun = false;
    bool is_cancelled = false;
    bool is_over = false;
  };

  using Room = std::map<std::string, Resources>;

  os::Path file_of(const Job& job, std::string_view extension) const;
  /// Says how much later the task would end on another node.
  Seconds gain_of_pin(const Job& job) const;
  void submit_one();
  void read_result_files();
  void read_ending(Job& job, const slurm::OwnJob& in_slurm);
  void ask_slurm();
  void review_pin(Job& job);
  /// `room` has what is free on each node. It is read when it is first needed.
  void move_pin_to_equal_node(Job& job, std::optional<Room>& room);
  void give_up_on(Job& job, const std::string& reason);
  void cancel(const std::function<bool(const Job&)>& chosen);
  void report_news(const Job& job, const std::string& node = {}, const std::string& incident = {});
  void end(Job& job, wire::AttemptReport report);
  void end(Job& job, Outcome outcome, const std::string& cause);
  Seconds now() const { return last_order_time_ + since_last_order_.elapsed(); }

  Site::Run run_;
  Costs costs_;
  std::size_t most_jobs_;
  TaskSubmitter submitter_;
  slurm::StuckJobs stuck_jobs_;
  std::list<Job> jobs_;
  std::deque<AgentEvent> events_;
  Seconds last_order_time_{0};
  os::Stopwatch since_last_order_;
  Seconds next_file_poll_{0};
  Seconds next_slurm_query_{0};
  /// This delays the next try after Slurm has refused a job for now.
  Seconds next_submission_{0};
  bool has_reported_limit_ = false;
};

}  // namespace weft::app
