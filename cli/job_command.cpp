#include "weft/cli/execution.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/model/input_error.hpp"

namespace weft::cli {

/// The body of a submitted job. It runs the workflow as it was at submission, whatever the file holds now.
int job_command(Flags& flags) {
  std::string path;
  RunOptions options;
  flags.required("FILE", path, "Where the workflow was submitted from");
  options.declare(flags);
  flags.parse();
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for the batch script that weft writes; use weft run");

  const RunFolder folder(options.run_dir);
  if (!folder.holds_run()) {
    throw InputError(folder.path().native() + " holds no run on this node; submit from a shared file system");
  }
  Execution execution(folder, options, allocation->job_id);
  return execution.conclude([&] {
    const WorkflowFile file =
        as_it_will_run(WorkflowFile::parse(read_input(folder.workflow()), path), options);
    const auto site = choose_site({}, options.platform);
    require_runnable(file, site->platform());
    execution.execute(file, *site);
  });
}

}  // namespace weft::cli
