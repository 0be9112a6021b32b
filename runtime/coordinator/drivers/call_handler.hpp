#pragma once

#include "runtime/coordinator/drivers/job_intake.hpp"

namespace weft {

/// Answers the calls of one driver's sbatch, squeue, sacct, scontrol, scancel and srun.
class CallHandler {
 public:
  CallHandler(RunContext& run, DriverRun& driver, JobIntake& intake)
      : run_(&run), driver_(&driver), intake_(&intake) {}

  /// The answer goes to the node's agent, under that agent's number for the call.
  void on_call(const capture::Call& call, NodeId node, std::uint64_t number);
  /// Answers those that have waited for jobs which have now ended.
  void answer_waiters();
  /// Gives the place of a job that the caller waits for with sbatch --wait or srun, if there is one.
  std::optional<std::size_t> awaited_by(capture::JobId caller) const;

 private:
  struct Waiter {
    NodeId node{};
    std::uint64_t number = 0;
    capture::JobId caller = 0;
    capture::CapturedJobs::Places places;
  };

  capture::CapturedJobs::Places require_job(const capture::JobName& name) const;
  void add_view(std::size_t place, bool tells_end, capture::Answer& answer);
  void query(const capture::Call::Query& query, capture::JobId caller, capture::Answer& answer);
  void change(const capture::Call::Change& change, const capture::JobName& name);

  RunContext* run_;
  DriverRun* driver_;
  JobIntake* intake_;
  std::vector<Waiter> waiters_;
};

void send_answer(const capture::Answer& answer, NodeId node, std::uint64_t number, Outbox& outbox);

}  // namespace weft
