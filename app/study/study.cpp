#include "app/study/study.hpp"

#include <fmt/core.h>

#include "app/sites/cluster_description.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "app/study/local_study.hpp"
#include "app/study/study_files.hpp"
#include "client/recipes/study_file.hpp"
#include "client/tasks/record.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"
#include "weft/recipes/recipes.hpp"

namespace weft::app {
namespace {

StudyResult result_in(const RunFolder& run) {
  const RunStatus status = current_status(run);
  return {scaling_in(run), tally_of(status), os::Path(status.workflow_file).parent_path()};
}

StudyResult remote_result(client::Tasks& tasks, const client::Progress& job) {
  return {tasks.scaling(job.id), job.run, job.results};
}

void require_recipe(const std::string& name, const client::RecipeFinder& find) {
  if (!name.empty() && !find(name) && !client::shipped_recipe(name))
    throw InputError(fmt::format(
        "there is no recipe '{}'; weft has autodock and mpi, and yours go in ~/.config/weft/recipes", name));
}

}  // namespace

const client::Failure* StudyResult::first_failure() const {
  const auto failure = std::ranges::find(run.failures, false, &client::Failure::has_timed_out);
  return failure == run.failures.end() ? nullptr : &*failure;
}

bool StudyResult::went_well() const {
  return first_failure() == nullptr && scaling.recommended &&
         std::ranges::none_of(scaling.points, &ScalingPoint::has_failed);
}

StudyResult run_study(client::Job job, const StudyConfig& config, const client::Tasks::Observer& on_update,
                      Observer& observer) {
  complete_study(job);
  if (!config.host.is_given()) {
    require_recipe(job.program, recipe_on_this_cluster);
    return result_in(
        run_study_here(job, !config.is_local && slurm::is_configured(), config.weft_program, observer));
  }
  if (config.is_local) throw InputError("--local and --host exclude each other");
  client::Recipes recipes(config.host.host());
  require_recipe(job.program, [&](const std::string& name) { return recipes.tasks().find_recipe(name); });
  client::Bundle bundle = recipes.bundle(job);
  // The submission stays quiet, as its prediction would be a guess.
  bundle.sbatch_flags.emplace_back("--quiet");
  const client::Progress sent = recipes.tasks().submit(bundle);
  observer.on_notice("the study goes on if you leave; weft scale --from " + sent.id +
                     " shows it at any time");
  return remote_result(recipes.tasks(), recipes.tasks().wait(sent.id, on_update));
}

StudyResult earlier_study(const HostConfig& host, const std::string& typed) {
  if (const RunFolder run(os::Path(typed) / client::kStudyRunFolder); !host.is_given() && run.holds_run())
    return result_in(run);
  std::string name = typed;
  for (const client::Record& record : client::Record::all()) {
    if (RunFolder(record.bundle.results).path() == RunFolder(typed).path()) name = record.id;
  }
  const std::optional<RemoteRun> there = find_remote_run(host, name);
  if (!there && std::filesystem::exists(os::Path(typed) / "weft-scaling.json"))
    throw InputError("that study's run has been removed; what it found is in its weft-scaling.* files");
  if (!there) return result_in(find_run(typed));
  client::Tasks tasks(there->host);
  return remote_result(tasks, tasks.update(there->id.empty() ? tasks.adopt(there->run, ".").id : there->id));
}

}  // namespace weft::app
