#include "app/workflow/input_files.hpp"

#include "app/capture/script_workflow.hpp"
#include "app/workflow/misspelt_variables.hpp"
#include "base/safe_name.hpp"
#include "formats/readers.hpp"
#include "runtime/store/saved_settings.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

WorkflowFile WorkflowFile::read(const std::string& path, Observer& observer, const Variables& parameters) {
  std::string text = read_input(path == "-" ? "/dev/stdin" : path);
  if (path != "-" && formats::is_script(text)) {
    // As with sbatch, it runs in the current folder.
    return parse(workflow_for_script(path), os::Path(path).filename(), observer, {.parameters = parameters});
  }
  if (path != "-") return parse(std::move(text), path, observer, {.parameters = parameters});
  WorkflowFile file = parse(std::move(text), "stdin", observer, {.parameters = parameters});
  // Results are recorded under the file's name, and two workflows must not share that.
  file.path.replace_filename(safe_name(file.workflow.name) + ".stdin");
  return file;
}

WorkflowFile WorkflowFile::of_run(const RunFolder& run, const std::string& path, Observer& observer) {
  return parse(os::read_file(run.workflow()), path, observer, load_settings(run));
}

WorkflowFile WorkflowFile::parse(std::string text, const std::string& path, Observer& observer,
                                 WorkflowSettings settings) {
  WorkflowFile file{.text = std::move(text), .settings = std::move(settings)};
  // A link to a workflow runs where the link is.
  const os::Path absolute = std::filesystem::absolute(path);
  file.path = std::filesystem::weakly_canonical(absolute.parent_path()) / absolute.filename();
  file.workflow = parse_workflow(file.text, path, file.folder(), environment_variable, file.settings);
  file.settings.parameters = file.workflow.parameters;
  require_no_misspelt_variable(file.workflow);
  for (const Step& step : file.workflow.steps) {
    if (step.batch) file.settings.scripts.try_emplace(step.batch->path, *step.batch->text);
  }
  for (const std::string& warning : file.workflow.warnings) observer.on_warning(warning);
  return file;
}

Platform load_platform(const std::string& path, Observer& observer) {
  return load_platform(read_input(path), path, observer);
}

Platform load_nodes(const std::string& path, Observer& observer) {
  Platform platform = load_platform(path, observer);
  if (!platform.has_clouds()) return platform;
  throw InputError(
      path +
      " has clouds, which only weft plan and weft pareto take, as weft rents no machine itself; list the "
      "cloud nodes that Slurm starts under 'nodes', with their prices");
}

Platform load_platform(std::string_view text, const std::string& path, Observer& observer) {
  Platform platform = parse_platform(text, path);
  for (const std::string& warning : platform.warnings) observer.on_warning(warning);
  return platform;
}

void require_other_than(const std::string& input, const std::string& output) {
  if (std::error_code missing; std::filesystem::equivalent(input, output, missing)) {
    throw InputError("'" + output + "' is the input; give the output another name");
  }
}

}  // namespace weft::app
