#include "app/sites/usable_nodes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "planner/model/needs.hpp"
#include "runtime/fleet/reachability.hpp"
#include "slurm/commands/site_files.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

/// The tasks that a workflow adds later may have node-local files too.
bool may_move_files(const Workflow& workflow) {
  return !workflow.expansions.empty() ||
         std::ranges::any_of(workflow.files, [](const File& file) { return is_node_local(file.path); });
}

std::string problem_text(const Unreachable& group) {
  return fmt::format("cannot use {}: {}{}{}", compress_hostlist(group.nodes), group.what,
                     group.mend.empty() ? "" : "; ", group.mend);
}

/// The text is empty if the run may give back all nodes but these, and go on.
std::string objection_to_keeping(const Platform& kept, const std::string& own_node, const Site::Run& run) {
  if (!run.past->submitted) return "the allocation is not weft's own, so it gives no node back";
  if (!slurm::site_policy().allows_giving_back) return "this site does not let weft give nodes back";
  if (!run.config->gives_back) return "the run was told to give no node back";
  if (!kept.find(own_node)) return "a job cannot give back the node of its batch script";
  try {
    require_needs_met(*run.workflow, kept);
    return {};
  } catch (const InputError& unmet) {
    return fmt::format("the workflow cannot run on the other nodes: {}", unmet.what());
  }
}

}  // namespace

UsableNodes nodes_to_keep(Fleet& fleet, const Platform& platform, const Site::Run& run, Observer& observer) {
  const std::string own_node = os::variable("SLURMD_NODENAME").value_or("");
  std::vector<Unreachable> groups = find_absent_nodes(fleet);
  if (auto isolated = find_isolated_nodes(fleet, own_node)) {
    if (may_move_files(*run.workflow)) {
      groups.push_back(std::move(*isolated));
    } else {
      observer.on_notice(isolated->what +
                         "; that does not matter here, as the workflow has no node-local files");
    }
  }
  std::set<std::string> unusable;
  std::vector<std::string> problems;
  for (const Unreachable& group : groups) {
    unusable.insert(group.nodes.begin(), group.nodes.end());
    problems.push_back(problem_text(group));
  }
  std::vector<NodeId> all;
  std::vector<NodeId> kept;
  for (const NodeId node : fleet.nodes()) {
    all.push_back(node);
    if (!unusable.contains(fleet.name(node))) kept.push_back(node);
  }
  if (groups.empty()) return {all};

  const std::string objection = objection_to_keeping(platform.subset(kept), own_node, run);
  // A run outlives a node that is down, and tries it again later.
  const bool may_be_down = std::ranges::all_of(groups, &Unreachable::may_be_down);
  if (!objection.empty() && !may_be_down)
    throw std::runtime_error(
        fmt::format("{}. The run ends: {}", fmt::to_string(fmt::join(problems, ". ")), objection));
  for (const std::string& problem : problems) observer.on_warning(problem);
  if (!objection.empty()) return {all};
  observer.on_notice(fmt::format("giving {} back to Slurm, and going on with {}",
                                 compress_hostlist({unusable.begin(), unusable.end()}),
                                 counted(kept.size(), "node")));
  return {kept, may_be_down};
}

}  // namespace weft::app
