#include "app/planning/comparison.hpp"

#include <algorithm>

#include "app/planning/planning_problem.hpp"

namespace weft::app {

Comparison compare_algorithms(ComparisonConfig config, Observer& observer) {
  PlanConfig& planning = config.planning;
  ComparisonRequest request{
      .algorithms = config.algorithms, .model = planning.model, .search = planning.search};
  for (const std::string& path : config.workflow_files)
    request.workflows.push_back(load_expected_workflow(path, planning, observer));
  const Workflow& largest =
      *std::ranges::max_element(request.workflows, {}, [](const Workflow& any) { return any.tasks.size(); });

  if (config.platform_files.empty()) config.platform_files.emplace_back();
  for (const std::string& file : config.platform_files) {
    planning.platform_file = file;
    PlanTarget target = plan_target(largest, planning, Clouds::refuse, observer);
    if (!target.caveat.empty()) observer.on_notice(target.caveat);
    request.platforms.push_back({std::move(target.name), std::move(target.platform)});
  }
  return compare(request);
}

}  // namespace weft::app
