#pragma once

#include "runtime/coordinator/coordinator.hpp"
#include "runtime/results/resumption.hpp"
#include "tests/chaos/simulated_further_jobs.hpp"
#include "tests/chaos/simulated_job.hpp"
#include "tests/chaos/simulated_journal.hpp"

namespace weft::test {

/// The life of one coordinator. It resumes the run as `weft run --resume` does, or takes over the agents of
/// the job's last coordinator.
class Epoch : private Agents {
 public:
  Epoch(World& world, InvariantChecker& checker, SimulatedJournal& journal, SimulatedJob& job, int number,
        bool takes_agents_over);

  /// Returns the state in which the run ended, or throws Crash if the coordinator dies first.
  RunState coordinate(const Workspace& workspace, journal::Medium& record_file,
                      const TaskResults::Scope& scope);

 private:
  bool is_up(NodeId node) const override { return sessions_.is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return sessions_.hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override { sessions_.post(node, message); }
  Seconds overdue(NodeId node, std::uint64_t process) override { return sessions_.overdue(node, process); }
  void restart(NodeId node) override { job_->start_agent(node); }
  void on_grown(const Workflow& /*left*/) override {
    if (dynamic_workflow_) checker_->on_workflow(dynamic_workflow_->whole());
  }
  void ask_for_job(const AskForJob& ask) override { further_jobs_.ask(ask); }
  void end_job(NodeId node) override { further_jobs_.end(node); }
  void withdraw_queued_jobs() override { further_jobs_.withdraw_queued(); }
  std::vector<InheritedJob> inherited_jobs() const override { return further_jobs_.inherited(); }

  void open(journal::Writer& writer) const;
  RerunAssumptions assumptions(const Record& record, const RunStatus& status) const;
  /// Starts agents or waits for them to return, as a Fleet does.
  void gather_agents();
  void await(const std::vector<NodeId>& nodes, Seconds longest);
  void drive(Coordinator& coordinator, const RunStatus& status);
  RunState end(const Coordinator::Ending& ending, ResultKeeper& results, const Record& record,
               journal::Writer& writer);

  World* world_;
  InvariantChecker* checker_;
  SimulatedJournal* journal_;
  SimulatedJob* job_;
  int number_;
  bool takes_agents_over_;
  std::optional<DynamicWorkflow> dynamic_workflow_;
  AgentSessions sessions_;
  SimulatedFurtherJobs further_jobs_;
};

}  // namespace weft::test
