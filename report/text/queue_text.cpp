#include "report/text/queue_text.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "report/text/table.hpp"
#include "weft/model/costs.hpp"

namespace weft::report {
namespace {

std::string line_for(const std::string& jobs, const QueueWait& wait) {
  std::string start = "Slurm has no expected start yet";
  if (wait.expected_start)
    start = fmt::format("expected to start at {:%F %H:%M}",
                        fmt::localtime(static_cast<std::time_t>(wait.expected_start->count())));
  return fmt::format("{}: {} ({}); {}", jobs, wait.explanation, printable(wait.reason), start);
}

}  // namespace

std::vector<std::string> waiting_lines(const RunStatus& status) {
  if (const QueueWait* const own = status.wait_of(status.job_id))
    return {line_for("job " + status.job_id, *own)};
  struct Group {
    std::string soonest;
    const QueueWait* wait = nullptr;
    std::size_t count = 0;
  };
  std::map<std::string, Group> by_reason;
  const auto add = [&](const std::string& job, std::string_view word, const std::string& name) {
    const QueueWait* const wait = status.wait_of(job);
    if (wait == nullptr) return;
    Group& group = by_reason[wait->reason];
    if (group.count == 0 ||
        wait->expected_start.value_or(kNever) < group.wait->expected_start.value_or(kNever))
      group = {fmt::format("job {} {} {}", job, word, name), wait, group.count};
    ++group.count;
  };
  for (const TaskStatus& task : status.tasks) {
    if (task.waits_for_its_job()) add(task.attempts.back().job_id, "of", task.name);
  }
  for (const AllocationStatus& job : status.allocations) add(job.job_id, "in", job.partition);
  std::vector<std::string> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, group] : by_reason)
    lines.push_back(line_for(
        group.soonest + (group.count > 1 ? fmt::format(" and {} more", group.count - 1) : ""), *group.wait));
  return lines;
}

std::string hosts_of(const AllocationStatus& job, const RunStatus& status) {
  std::vector<std::string> names;
  names.reserve(job.nodes.size());
  for (const NodeId node : job.nodes) names.push_back(status.nodes[node].name);
  return compress_hostlist(names);
}

PerNode<std::string> node_labels(const RunStatus& status) {
  constexpr std::size_t kMostNamed = 2;
  PerNode<std::vector<std::string>> jobs(status.nodes.size());
  for (const AllocationStatus& job : status.allocations) {
    for (const NodeId node : job.nodes) jobs[node].push_back(job.job_id);
  }
  PerNode<std::string> labels;
  for (const NodeId id : status.nodes.ids()) {
    const NodeStatus& node = status.nodes[id];
    const std::vector<std::string>& ids = jobs[id];
    std::string remark;
    if (ids.size() > kMostNamed) {
      remark = counted(ids.size(), "job");
    } else if (!ids.empty()) {
      remark = fmt::format("job{} {}", ids.size() > 1 ? "s" : "", fmt::join(ids, ", "));
    } else if (node.kind == NodeStatus::Kind::own && !status.allocations.empty()) {
      remark = node.is_former ? "own job" : "own job " + status.job_id;
    }
    labels.add(remark.empty() ? node.name : fmt::format("{} ({})", node.name, remark));
  }
  return labels;
}

}  // namespace weft::report
