#pragma once

#include <deque>
#include <list>

#include "app/sites/site.hpp"
#include "base/os/stopwatch.hpp"
#include "slurm/commands/task_job.hpp"
#include "weft/model/costs.hpp"

namespace weft::cli {

/// Stands in for agents under --dag-mode=jobs: it submits each attempt to Slurm, and reports what becomes of
/// it. When it is destroyed, it cancels the jobs that are left.
class JobAgents final : public LiveAgents {
 public:
  struct Settings {
    sbatch::CommandLine workflow_flags;
    std::vector<std::string> partitions;
    std::size_t most_jobs = 1;
    /// Of each partition that has one.
    std::map<std::string, Seconds> max_times;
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
    /// Empty until it is submitted.
    std::string id;
    Seconds submitted{0};
    /// Until when its pin is worth the wait; kNever once it has none.
    Seconds pin_ends = kNever;
    Seconds lingers_until = kNever;
    /// Those that were refused.
    int submissions = 0;
    bool was_wait_asked = false;
    bool has_begun = false;
    bool is_cancelled = false;
    bool is_over = false;
  };

  os::Path file_of(const Job& job, std::string_view extension) const;
  slurm::TaskJob describe(const Job& job) const;
  std::optional<Seconds> time_limit_of(const Job& job) const;
  /// How much later it would end on another node.
  Seconds gain_of_pin(const Job& job) const;
  void submit_one();
  void read_answers();
  void read_ending(Job& job, const std::string& state);
  void ask_slurm();
  void review_pin(Job& job);
  void cancel(const std::function<bool(const Job&)>& chosen);
  void tell(const Job& job, const std::string& node = {}, const std::string& incident = {});
  void end(Job& job, wire::AttemptReport report);
  void end(Job& job, Outcome outcome, const std::string& cause);
  Seconds now() const { return heard_ + since_heard_.elapsed(); }

  Site::Run run_;
  Costs costs_;
  Settings settings_;
  std::list<Job> jobs_;
  std::deque<AgentEvent> events_;
  Seconds heard_{0};
  os::Stopwatch since_heard_;
  Seconds next_look_{0};
  Seconds next_question_{0};
  /// After Slurm has refused a job for now.
  Seconds next_submission_{0};
  bool has_told_of_limit_ = false;
};

}  // namespace weft::cli
