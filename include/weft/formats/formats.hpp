#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "weft/base/input_error.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/saved_plan.hpp"
#include "weft/model/workflow.hpp"

// Workflows and platforms in any format that weft reads, told apart by their content. Any trouble is an
// InputError that says where it is.
namespace weft {

/// The variables that a workflow's paths may use, by name.
using Environment = std::function<std::optional<std::string>(const std::string&)>;

/// Reads this process's own environment.
std::optional<std::string> environment_variable(const std::string& name);

/// What a run has fixed about its workflow, apart from the file's own text.
struct WorkflowSettings {
  /// These texts take the place of the batch scripts at these absolute paths.
  std::map<std::string, std::string> scripts;
  /// These replace the defaults under `params`. Of two with one name, the later holds.
  Variables parameters;
};

/// `source` names the file in messages, and `folder` is the absolute path that its paths are relative to.
Workflow parse_workflow(std::string_view bytes, const std::string& source,
                        const std::filesystem::path& folder,
                        const Environment& environment = environment_variable,
                        WorkflowSettings settings = {});
Platform parse_platform(std::string_view bytes, const std::string& source);
bool is_simgrid_platform(std::string_view bytes, const std::string& source);

/// Refuses a file past the limit on size.
std::string read_input(const std::filesystem::path& path);
Workflow read_workflow(const std::filesystem::path& path);
Platform read_platform(const std::filesystem::path& path);
/// Reads a YAML or JSON file that maps names of parameters to values.
Variables read_parameters(const std::filesystem::path& path);
/// Reads only the `params` of a YAML workflow. One with no default has an empty value.
Variables read_default_parameters(const std::filesystem::path& path);
/// Reads a plan as `weft plan --json` writes it.
SavedPlan read_plan(const std::filesystem::path& path);

}  // namespace weft
