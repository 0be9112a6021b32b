#include "weft/recipes/job_workflow.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "client/recipes/experiment.hpp"
#include "client/ssh/transfer.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

std::string quoted_words(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), shell_quote);
  return fmt::to_string(fmt::join(words, " "));
}

std::string command_of(const Job& job, const Recipe& recipe) {
  std::string command = job.command.empty() ? recipe.run : quoted_words(job.command);
  if (command.empty() && !job.sources.empty()) command = "./program";
  if (command.empty() && recipe.launch.empty() && !job.program.empty()) command = shell_quote(job.program);
  if (command.empty()) throw InputError("the job has no command and no sources, and its recipe has no `run`");
  const std::string first = job.command.empty() ? "" : std::filesystem::path(job.command.front()).filename();
  const bool is_launcher = first == "srun" || first == "mpirun" || first == "mpiexec";
  return recipe.launch.empty() || is_launcher
             ? command
             : fmt::format("{} {}", recipe.launch.substr(0, recipe.launch.find_last_not_of(" \n") + 1),
                           command);
}

bool is_header(const std::filesystem::path& source) {
  return std::ranges::count(std::array{".h", ".hh", ".hpp", ".hxx", ".inc"}, source.extension().native()) > 0;
}

/// Gives the script that compiles the job, and adds its sources to the bundle.
std::string compile_script(const Job& job, const Recipe& recipe, Bundle& bundle) {
  if (job.sources.empty()) return job.compile;
  std::vector<std::string> names;
  names.reserve(job.sources.size());
  for (const std::filesystem::path& source : job.sources) {
    const std::string name = bundle.add(source, job.folder);
    if (!is_header(source)) names.push_back("./" + name);
  }
  return fmt::format("set -- {}\n{}", quoted_words(names), recipe.compile);
}

std::vector<std::string> stems_of(const Bundle& bundle, const std::string& ending) {
  std::vector<std::string> stems;
  for (const auto& [name, path] : bundle.files) {
    if (name.ends_with(ending)) stems.push_back(name.substr(0, name.size() - ending.size()));
  }
  if (stems.empty())
    throw InputError("the recipe runs once for each input that ends in " + ending + ", and none does");
  return stems;
}

/// Escapes dollar signs, which would start a variable in a workflow's path.
std::string as_path(const std::string& name) {
  std::string path;
  for (const char letter : name) path.append(letter == '$' ? 2 : 1, letter);
  return path;
}

Document plain_tasks(const Job& job, const Recipe& recipe, const JobScripts& scripts, Bundle& bundle) {
  const auto only = [](const std::vector<int>& counts) { return counts.empty() ? 1 : counts.front(); };
  Document run = sized_task(recipe, {only(recipe.nodes), only(recipe.cores)}, scripts.command);
  const bool is_sweep = job.command.empty() && !recipe.each.empty();
  if (is_sweep) run["foreach"]["name"] = stems_of(bundle, recipe.each);
  std::vector<std::string> outputs;
  for (const std::string& output : job.command.empty() ? recipe.outputs : std::vector<std::string>{})
    (output.find('*') == std::string::npos ? outputs : bundle.extra_results).push_back(output);
  for (const std::string& output : job.outputs) {
    if (!stays_inside(output))
      throw InputError("the output '" + output + "' must lie inside the job's folder");
    if (is_sweep || output.find_first_of("*?[") != std::string::npos) {
      bundle.extra_results.push_back(output);
    } else if (std::ranges::count(outputs, as_path(output)) == 0) {
      outputs.push_back(as_path(output));
    }
  }
  run["outputs"] = outputs;

  Document tasks;
  if (!scripts.compile.empty()) {
    tasks["compile"] = {{"run", after_setup(recipe, scripts.compile)}, {"env", recipe.env}};
    // The program must be compiled on the kind of node that runs it.
    if (run.contains("constraint")) tasks["compile"]["constraint"] = run["constraint"];
    run["after"] = "compile";
  }
  tasks["run"] = std::move(run);
  return tasks;
}

}  // namespace

Bundle bundle_job(const Job& job, const Destination& destination) {
  const Recipe recipe = recipe_for(job, destination.find_recipe);
  Bundle bundle{
      .name = job.name.empty() ? "job" : job.name,
      .workflow = kWorkflowName,
      .sbatch_flags = recipe.sbatch_flags,
      .results =
          std::filesystem::absolute(job.results.empty() ? job.folder : job.results).lexically_normal()};
  for (const std::filesystem::path& input : job.inputs) bundle.add(input, job.folder);
  const JobScripts scripts{compile_script(job, recipe, bundle), command_of(job, recipe)};
  if (recipe.kind == Kind::experiment && job.command.empty() && !recipe.each.empty())
    throw InputError(
        "an experiment times one command, and this recipe runs one for each input; give the command");
  if (!recipe.partition.empty()) bundle.sbatch_flags.push_back("--partition=" + recipe.partition);
  const Document tasks = recipe.kind == Kind::experiment
                             ? experiment_tasks(recipe, scripts, destination, bundle)
                             : plain_tasks(job, recipe, scripts, bundle);
  // JSON is YAML, and a library can quote it.
  bundle.texts[kWorkflowName] =
      "# The workflow of a job, made from its recipe.\n" + text_of({{"name", bundle.name}, {"tasks", tasks}});
  for (const auto& [name, text] : bundle.texts) bundle.files.erase(name);
  return bundle;
}

}  // namespace weft::client
