#include "runtime/capture/job_steps.hpp"

#include <cctype>

#include <fmt/core.h>

#include "formats/batch/batch_script.hpp"
#include "runtime/disk/hash.hpp"
#include "weft/model/costs.hpp"

namespace weft::capture {
namespace {

/// Jobs such as align_1 and align_22 are alike, and what one takes says something about the other.
std::string without_numbers(const std::string& label) {
  std::string name;
  for (const unsigned char letter : label) {
    if (std::isdigit(letter) == 0) name += static_cast<char>(letter);
    if (std::isdigit(letter) != 0 && !name.ends_with('#')) name += '#';
  }
  return name;
}

Step step_of_script(const Step& driver) {
  Step step = driver;
  Rules rules{.capture = Capture::script};
  const JobShape& shape = driver.batch->shape;
  if (shape.is_parallel()) {
    step.nodes = shape.fewest_nodes;
    step.needs = shape.needs_on(step.nodes);
    step.estimate = {};
  } else {
    rules.takes_no_core = true;
    step.estimate = {.at_unit_speed = kLaunchCost};
  }
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  return step;
}

}  // namespace

std::size_t key_of(const Kind& kind, const Step& driver) {
  std::uint64_t key = hash_text(hash_text(kind.array(), driver.name), without_numbers(kind.label()));
  for (const std::string& flag : kind.flags()) key = hash_text(key, flag);
  return kind.is_script() ? hash_text(~key, driver.batch->path) : key;
}

Step step_for(const Kind& kind, const Step& driver) {
  Step step{.line = driver.line};
  if (kind.is_script()) {
    step = step_of_script(driver);
  } else {
    const formats::BatchScript script =
        formats::BatchScript::with_flags({kind.flags().begin(), kind.flags().end()});
    script.apply_to(step);
    Rules rules{.resources = script.resources, .capture = Capture::job};
    if (kind.most_at_once() > 0) {
      rules.category = fmt::format("array {}", kind.array());
      rules.most_at_once = kind.most_at_once();
    }
    step.unusual_rules = std::make_shared<Rules>(std::move(rules));
    // The order for each job has its own command.
    step.command = "sbatch";
  }
  step.name = driver.name + '/' + without_numbers(kind.label());
  step.file_hash = key_of(kind, driver);
  return step;
}

}  // namespace weft::capture
