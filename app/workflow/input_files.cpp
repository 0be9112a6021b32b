#include "app/workflow/input_files.hpp"

#include "cli/console/console.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

WorkflowFile WorkflowFile::read(const std::string& path) { return parse(read_input(path), path); }

WorkflowFile WorkflowFile::parse(std::string text, const std::string& path) {
  WorkflowFile file{.text = std::move(text)};
  // A link to a workflow runs where the link is.
  const os::Path absolute = std::filesystem::absolute(path);
  file.path = std::filesystem::weakly_canonical(absolute.parent_path()) / absolute.filename();
  file.workflow = parse_workflow(file.text, path, file.folder());
  for (const std::string& warning : file.workflow.warnings) say("warning: " + warning);
  return file;
}

Workflow load_workflow(const std::string& path) { return WorkflowFile::read(path).workflow; }

Platform load_platform(const std::string& path) { return load_platform(read_input(path), path); }

Platform load_nodes(const std::string& path) {
  Platform platform = load_platform(path);
  if (!platform.has_clouds()) return platform;
  throw InputError(
      path +
      " has clouds, which only weft plan and weft pareto take, as weft rents no machine itself; list the "
      "cloud nodes that Slurm starts under 'nodes', with their prices");
}

Platform load_platform(std::string_view text, const std::string& path) {
  Platform platform = parse_platform(text, path);
  for (const std::string& warning : platform.warnings) say("warning: " + warning);
  return platform;
}

void require_other_than(const std::string& input, const std::string& output) {
  if (std::error_code missing; std::filesystem::equivalent(input, output, missing)) {
    throw InputError("'" + output + "' is the input; give the output another name");
  }
}

}  // namespace weft::cli
