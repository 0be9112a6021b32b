#include "formats/workflow/driver_key.hpp"

#include <array>

#include <fmt/format.h>

#include "weft/model/costs.hpp"

namespace weft::formats {

void read_driver(const YamlValue& value, TaskDraft& task) {
  Step& step = task.step;
  const BatchScript& script = task.scripts->apply(value, step);
  task.members.inputs.push_back(value.items().front());
  BatchSettings settings = *script.settings;
  if (!settings.indices.empty())
    throw value.error("driver: its script cannot be an array; leave out --array, and use foreach");
  if (!script.resources.empty())
    throw value.error("driver: its script cannot hold licences or generic resources; its jobs can");
  // The script stays with the run's own job, so its partition is that job's.
  if (!settings.partitions.empty())
    settings.job_flags.push_back(fmt::format("--partition={}", fmt::join(settings.partitions, ",")));
  settings.partitions.clear();
  step.needs = {.memory = settings.shape.is_parallel() ? Bytes{} : script.needs.memory};
  step.nodes = 1;
  step.constraint = {};
  step.estimate = {.at_unit_speed = kLaunchCost};
  step.batch = std::make_shared<BatchSettings>(std::move(settings));
  task.rules().capture = Capture::driver;
  task.rules().overrules_failures = true;
  task.rules().takes_no_core = true;
}

bool goes_with_driver(std::string_view key) {
  constexpr auto kKeys =
      std::to_array<std::string_view>({"after", "after_ended", "after_failed", "dir", "driver", "env",
                                       "foreach", "inputs", "outputs", "timeout", "updates"});
  return std::ranges::count(kKeys, key) > 0;
}

}  // namespace weft::formats
