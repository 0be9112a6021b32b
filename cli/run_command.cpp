#include "weft/cli/execution.hpp"
#include "weft/cli/subcommands.hpp"

namespace weft::cli {

int run_command(Flags& flags) {
  std::string path;
  RunOptions options;
  LocalAgents local;
  flags.required("FILE", path, "The workflow");
  options.declare(flags);
  local.declare(flags);
  flags.parse();
  options.validate();

  const WorkflowFile file = as_it_will_run(WorkflowFile::read(path), options);
  const auto site = choose_site(local, options.platform);
  require_runnable(file, site->platform());
  Execution execution(create_run(file, options, std::nullopt), options, site->job_id());
  return execution.conclude([&] { execution.execute(file, *site); });
}

}  // namespace weft::cli
