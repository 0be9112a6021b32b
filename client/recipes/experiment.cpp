#include "client/recipes/experiment.hpp"

#include <fmt/format.h>

#include "client/recipes/study_file.hpp"
#include "client/recipes/study_nodes.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

// A file that looks like an input may be an output of a run by hand, so each run gets its own copy of a small
// file, and its own folders. Larger files are shared, and made read-only.
constexpr std::string_view kShareInputs = R"sh(inputs() {{
  find "$PWD" -mindepth 1 -maxdepth 1 ! -name sizes ! -name .weft ! -name 'slurm-*.out' \
    ! -name {} ! -name {} ! -name {} "$@"
}}
for folder in {}; do
  mkdir -p "$folder"
  inputs -type f -size -1025k -exec cp -pft "$folder" {{}} +
  inputs ! '(' -type f -size -1025k ')' -exec cp -Rsft "$folder" {{}} +
done
inputs '(' -type d -o -size +1024k ')' -print0 | xargs -0 -I @ find @ -type f -exec chmod a-w {{}} +)sh";

Document timed_task(const Recipe& recipe, const JobScripts& scripts, Size size, const std::string& folder) {
  Document task =
      sized_task(recipe, size, fmt::format("{{ {}\n}} 2>&1 | tee -a weft-output.txt", scripts.command));
  // An estimate is right for one size at most, and would set the job's time limit.
  task.erase("estimate");
  // Slurm would set these for a job of this size.
  task["env"].update({{"SLURM_JOB_NUM_NODES", size.nodes},
                      {"SLURM_NNODES", size.nodes},
                      {"SLURM_NTASKS", size.nodes},
                      {"SLURM_CPUS_PER_TASK", size.cores},
                      {"SLURM_CPUS_ON_NODE", size.cores}});
  task["dir"] = folder;
  task["outputs"] = folder;
  task["after"] = "prepare";
  return task;
}

}  // namespace

Document experiment_tasks(const Recipe& recipe, const JobScripts& scripts, const Destination& destination,
                          Bundle& bundle) {
  for (const auto& [name, path] : bundle.files) {
    if (*std::filesystem::path(name).begin() == "sizes")
      throw InputError("an experiment needs the name 'sizes' for its outputs; rename that input");
  }
  StudyNodes nodes = destination.describe_cluster ? study_nodes_on(destination.describe_cluster(), recipe)
                                                  : study_nodes_here(destination.cores_here, recipe);
  bundle.texts[kStudyFile] = study_text({bundle.name, nodes.asked, recipe.repeat, nodes.caveats});
  bundle.flags = nodes.flags;
  bundle.flags.insert(bundle.flags.end(), {"--history=off", "--give-back=off"});
  bundle.sbatch_flags.insert(bundle.sbatch_flags.begin(), nodes.sbatch_flags.begin(),
                             nodes.sbatch_flags.end());

  // The quickest sizes go first, so that an interrupted study has the most to show. Running in rounds spreads
  // any drift in speed over all sizes.
  std::ranges::stable_sort(nodes.fitting, std::greater{}, &Size::total);
  Document tasks{{"prepare", {{"env", recipe.env}}}};
  std::vector<std::string> folders;
  std::string previous;
  for (int round = 1; round <= recipe.repeat; ++round) {
    for (const Size size : nodes.fitting) {
      Document task = timed_task(recipe, scripts, size,
                                 folders.emplace_back(fmt::format("sizes/{}-{}", to_text(size), round)));
      if (!previous.empty()) task["after_ended"] = previous;
      previous = task_for(size, round);
      tasks[previous] = std::move(task);
    }
  }
  const std::string share =
      fmt::format(kShareInputs, kStudyRunFolder, kWorkflowName, kStudyFile, fmt::join(folders, " "));
  tasks["prepare"]["run"] = scripts.compile.empty()
                                ? share
                                : fmt::format("(\n{}\n)\n{}", after_setup(recipe, scripts.compile), share);
  return tasks;
}

}  // namespace weft::client
