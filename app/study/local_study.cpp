#include "app/study/local_study.hpp"

#include <csignal>

#include <fcntl.h>

#include "agent/probe/topology.hpp"
#include "app/sites/cluster_description.hpp"
#include "base/os/host.hpp"
#include "client/recipes/study_file.hpp"
#include "client/tasks/protocol.hpp"
#include "weft/base/input_error.hpp"
#include "weft/recipes/job_workflow.hpp"

namespace weft::app {
namespace {

/// The inputs are copied, so that a program which writes to an input cannot harm the user's own.
void lay_out(const client::Bundle& bundle) {
  const os::Path folder = bundle.results;
  std::filesystem::create_directories(folder);
  for (const auto& [name, path] : bundle.files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::filesystem::copy(path, folder / name);
  }
  for (const auto& [name, text] : bundle.texts) os::replace_file(folder / name, text);
}

/// Runs a weft command, and shows its progress but not its summary.
void show_weft(const os::Arguments& command, const os::Path& folder) {
  const os::Fd nowhere = os::open_file("/dev/null", O_WRONLY);
  // Ctrl-C ends only that command, and what has been measured is still reported.
  const auto usual = std::signal(SIGINT, SIG_IGN);
  os::wait_for(os::spawn(command, {.folder = folder, .output = nowhere.get()}));
  static_cast<void>(std::signal(SIGINT, usual));
}

}  // namespace

RunFolder run_study_here(const client::Job& job, bool under_slurm, const os::Path& weft_program,
                         Observer& observer) {
  client::Destination destination{.find_recipe = recipe_on_this_cluster};
  if (under_slurm) destination.describe_cluster = [&] { return describe_this_cluster(observer); };
  destination.cores_here = static_cast<int>(agent::Topology().cpus().size());
  const client::Bundle bundle = bundle_job(job, destination);
  lay_out(bundle);
  RunFolder run(os::Path(bundle.results) / client::kStudyRunFolder);
  os::Arguments command{weft_program, under_slurm ? "submit" : "run", bundle.workflow, "--run-dir",
                        client::kStudyRunFolder};
  command.insert(command.end(), bundle.flags.begin(), bundle.flags.end());
  if (!under_slurm) {
    show_weft(command, bundle.results);
    if (!run.holds_run()) throw InputError("the study did not start");
    return run;
  }

  command.insert(command.end(), {"--", "--parsable", "--quiet"});
  command.insert(command.end(), bundle.sbatch_flags.begin(), bundle.sbatch_flags.end());
  const os::Captured answer = os::capture(command, {.folder = bundle.results});
  if (answer.code != 0) {
    os::remove_tree(bundle.results);
    client::throw_complaint(answer.errors);
  }
  observer.on_notice("the study goes on if you leave; weft scale --from " +
                     RunFolder(bundle.results).display_name() + " shows it at any time");
  show_weft({weft_program, "status", "--watch", run.path()}, {});
  return run;
}

}  // namespace weft::app
