#include "runtime/coordinator/allocations.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "runtime/journal/allocation_records.hpp"

namespace weft {

void Allocations::inherit() {
  for (const InheritedJob& job : run_->agents.inherited_jobs()) {
    // Its wait is taken to have been the usual one.
    const Seconds asked =
        job.started ? run_->now - job.age - table().kind_of(*table().job_on(job.node)).wait : run_->now;
    run_->engine.on_job_inherited(job.node, job.each, job.length, asked);
    record_asking(job.node, job.job_id);
    if (job.started) start(*job.started, run_->now - job.age);
  }
}

void Allocations::record_asking(NodeId node, const std::string& job_id) {
  const engine::JobTable::Job& job = *table().job_on(node);
  const JobKind& kind = table().kind_of(job);
  spdlog::info("job {} asks for {} in {}", job_id, to_text(job.each), kind.name);
  run_->record(journal::allocation_asked_record(node, job_id, kind.name, kind.nodes, job.each));
}

std::vector<NodeId> Allocations::start(const JobEvent& event, Seconds since) {
  const engine::JobTable::Job& job = *table().job_on(event.node);
  // If Slurm cannot say when the job ends, it has what it asked for.
  run_->engine.on_job_started(event.node, event.each,
                              event.time == kNever ? since + job.length : run_->now + event.time, since);
  run_->record(journal::allocation_started_record(event.node, event.hosts,
                                                  run_->costs().platform().nodes[event.node], job.each,
                                                  run_->agents.hello(event.node).pid()));
  return table().nodes_of(job);
}

std::vector<NodeId> Allocations::on(const JobEvent& event) {
  const engine::JobTable::Job& job = *table().job_on(event.node);
  const auto fail = [&](const std::string& why, bool is_for_good) {
    spdlog::warn("{}", why);
    last_failure_ = failures_[event.node] = why;
    run_->engine.on_job_failed(event.node, is_for_good, run_->now);
  };
  if (job.state != engine::JobTable::State::queued) return {};
  switch (event.what) {
    case JobEvent::What::delayed:
    case JobEvent::What::ended:
      break;
    case JobEvent::What::queued:
      record_asking(event.node, event.job_id);
      break;
    case JobEvent::What::expected:
      run_->engine.on_job_expected(event.node, run_->now + event.time, run_->now);
      break;
    case JobEvent::What::started:
      if (event.each.gpus >= job.each.gpus) return start(event, run_->now);
      fail(fmt::format("a job got {}, not {}", counted(event.each.gpus, "GPU"), job.each.gpus), false);
      break;
    case JobEvent::What::failed:
      fail(event.why, event.is_for_good);
      break;
  }
  return {};
}

void Allocations::carry_out(const EndJob& end) {
  for (const NodeId node : table().nodes_of(*table().job_on(end.node))) run_->outbox.drop(node);
  const auto failure = failures_.extract(end.node);
  run_->record(journal::allocation_ended_record(end.node, failure ? failure.mapped() : ""));
  run_->agents.end_job(end.node);
}

}  // namespace weft
