#include "app/planning/partition_choice.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "slurm/commands/site_files.hpp"
#include "slurm/sizing/batch_job.hpp"
#include "slurm/sizing/stand_ins.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

slurm::Partition allowed_partition(const std::string& name, const slurm::Request& request,
                                   const Workflow& workflow) {
  slurm::Partition partition = slurm::Partition::read(name);
  std::size_t nodes = std::max(request.max_nodes.value_or(1), request.required_nodes.size());
  for (const Step& step : workflow.steps) nodes = std::max<std::size_t>(nodes, step.nodes);
  const std::string objection = slurm::site_policy().objection_to(
      {getuid(), getgid(), partition.name, nodes, workflow.tasks.size(), request.is_exclusive});
  if (!objection.empty()) throw InputError(objection);
  return partition;
}

/// Plans one job in one partition after another.
class PartitionPlanner {
 public:
  PartitionPlanner(const Workflow& workflow, const slurm::Request& request, const PlanAmong& plan)
      : workflow_(&workflow), request_(&request), plan_(&plan), records_(records_for(request)) {}

  slurm::NodeChoice best_of(const std::vector<slurm::Partition>& partitions) {
    if (partitions.size() == 1) return plan_in(partitions.front(), false);
    std::optional<slurm::NodeChoice> best;
    std::string obstacles;
    for (const slurm::Partition& partition : partitions) try {
        slurm::NodeChoice choice = plan_in(partition, false);
        if (!best || request_->objectives.prefers(choice.score, best->score)) best = std::move(choice);
        if (!request_->objectives.any()) break;
      } catch (const InputError& obstacle) {
        obstacles += fmt::format("\n  in {}: {}", partition.name, obstacle.what());
      }
    if (!best) throw InputError("none of the partitions can take the job" + obstacles);
    return std::move(*best);
  }

  /// A policy may go by the job's size or time, so the plan for one partition may be sent to yet another. If
  /// that does not settle, the job names the last one that the site chose.
  slurm::NodeChoice where_site_puts_it() {
    constexpr int kMostMoves = 2;
    std::string name;
    for (int moves = 0; moves <= kMostMoves; ++moves) {
      if (auto choice = plan_unless_moved(name)) return std::move(*choice);
      name = routed_;
    }
    return plan_in(allowed_partition(name, *request_, *workflow_), false);
  }

 private:
  std::optional<slurm::NodeChoice> plan_unless_moved(const std::string& name) {
    routed_.clear();
    std::string planned = name;
    try {
      const slurm::Partition partition = allowed_partition(name, *request_, *workflow_);
      planned = partition.name;
      slurm::NodeChoice choice = plan_in(partition, true);
      return is_moved_from(planned) ? std::nullopt : std::optional(std::move(choice));
    } catch (const InputError&) {
      if (!is_moved_from(planned)) throw;
      return std::nullopt;
    }
  }

  /// If Slurm has taken no job so far, it asks about one that just holds the largest task.
  bool is_moved_from(const std::string& planned) {
    if (routed_.empty()) {
      Resources need;
      for (const Step& step : workflow_->steps) need = most_of(need, step.needs);
      routed_ = slurm::routed_partition(*request_, need);
    }
    return !routed_.empty() && routed_ != planned;
  }

  slurm::NodeChoice plan_in(const slurm::Partition& partition, bool leaves_it_to_site) {
    const slurm::Candidates candidates = candidates_in(partition, records_, *request_, *workflow_);
    const auto finished = [&](slurm::NodeChoice choice) {
      choice.leaves_partition_to_site = leaves_it_to_site;
      choice.has_stand_ins = candidates.are_stand_ins;
      return choice;
    };
    const slurm::WillRun will_run = [&](const slurm::NodeChoice& choice) -> std::optional<Seconds> {
      const auto forecast = slurm::forecast_for(finished(choice), *request_);
      if (!forecast) return std::nullopt;
      routed_ = forecast->partition;
      return forecast->wait;
    };
    const auto plan_within = [&](slurm::JobLimits limits) {
      slurm::Candidates within = candidates;
      if (const auto most = slurm::site_policy().max_nodes) {
        limits.all.push_back({slurm::Limit::Kind::most, slurm::Tres::node, static_cast<std::int64_t>(*most),
                              fmt::format("MaxNodes={} in the site's weft.conf", *most)});
      }
      within.limits = std::move(limits);
      return finished((*plan_)(within, *request_, will_run));
    };
    const slurm::JobLimits limits = slurm::JobLimits::read(partition, request_->charge);
    try {
      return plan_within(limits);
    } catch (const InputError& obstacle) {
      if (limits.is_certain) throw;
      slurm::NodeChoice choice = plan_within(candidates.limits);
      choice.caveats.push_back(
          fmt::format("slurmdbd does not answer, so this may not hold: {}", obstacle.what()));
      return choice;
    }
  }

  const Workflow* workflow_;
  const slurm::Request* request_;
  const PlanAmong* plan_;
  std::vector<slurm::NodeRecord> records_;
  /// Slurm would put the last job that it was asked about here.
  std::string routed_;
};

}  // namespace

std::vector<slurm::Partition> partitions_for(const slurm::Request& request, const Workflow& workflow) {
  std::vector<std::string> names = request.partitions;
  if (names.empty()) {
    const std::vector<std::string> allowed = slurm::site_policy().partitions;
    const std::string usual = slurm::Partition::read(slurm::routed_partition(request, {})).name;
    names = {allowed.empty() || std::ranges::count(allowed, usual) > 0 ? usual : allowed.front()};
  }
  std::vector<slurm::Partition> partitions;
  partitions.reserve(names.size());
  for (const std::string& name : names) partitions.push_back(allowed_partition(name, request, workflow));
  return partitions;
}

std::vector<slurm::NodeRecord> records_for(const slurm::Request& request) {
  std::vector<slurm::NodeRecord> records = slurm::read_node_records();
  slurm::apply_reservations(records, request.reservation);
  return records;
}

slurm::Candidates candidates_in(const slurm::Partition& partition,
                                const std::vector<slurm::NodeRecord>& records, const slurm::Request& request,
                                const Workflow& workflow) {
  // Older releases show no record of a cloud node that is powered down, and a partition may have only those.
  const bool has_records = std::ranges::count(records, partition.name, &slurm::NodeRecord::partition) > 0;
  if (has_records || (!records.empty() && (partition.nodes.empty() || !request.reservation.empty())))
    return {records, partition, request};
  slurm::Candidates candidates(slurm::stand_in_records(partition, workflow, request), partition, request);
  candidates.are_stand_ins = true;
  candidates.takes_whole = false;
  if (request.constraint.empty()) candidates.constraint = slurm::constraint_for_all_tasks(workflow);
  return candidates;
}

slurm::NodeChoice plan_in_partition(const Workflow& workflow, slurm::Request request, const PlanAmong& plan) {
  const sbatch::SitePolicy policy = slurm::site_policy();
  request.leeway.pins = policy.allows_pins;
  request.leeway.whole_nodes = request.leeway.all_memory = policy.allows_whole_nodes;
  request.leeway.whole_nodes &= !request.resources.rules_out_whole_nodes();
  PartitionPlanner planner(workflow, request, plan);
  // A job that named no partition could land in one that the site's file forbids.
  return request.partitions.empty() && policy.partitions.empty()
             ? planner.where_site_puts_it()
             : planner.best_of(partitions_for(request, workflow));
}

}  // namespace weft::app
