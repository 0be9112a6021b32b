#include "app/project/old_run_import.hpp"

#include <algorithm>

#include "app/project/live_runs.hpp"
#include "app/workflow/stand_ins.hpp"
#include "runtime/results/migration/old_runs.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {

void import_if_old(Project& project, const WorkflowFile& file, const RunConfig& config, const LockedRun* own,
                   Observer& observer) {
  const std::string name = file.path.filename();
  if (project.record().has_results_of(name)) return;
  const std::optional<RunFolder> run = own == nullptr ? latest_run_of(file) : own->folder();
  if (!run) return;
  try {
    const RunStatus status = journal::read(run->journal());
    if (status.tasks.empty() || !status.rounds.empty()) return;
    if (own == nullptr && LiveRuns::status_if_live(*run)) return;
    Workflow workflow = parse_workflow(read_input(run->workflow()), file.path, file.folder());
    if (config.replay_scale) replace_with_stand_ins(workflow, *config.replay_scale, config.weft_program);
    const RealDisk disk(run->path());
    import_old_run(std::move(workflow), status, disk.stat(run->journal()).value_or(FileInfo{}).modified,
                   project.workspace(), name);
  } catch (const InputError& mistake) {
    observer.on_warning("the results of the run in " + run->display_name() +
                        " cannot be used: " + mistake.what());
  }
}

}  // namespace weft::app
