#include "app/remote/sending.hpp"

#include "client/tasks/record.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {
namespace {

/// The bundle also holds the files that the configuration names.
client::Bundle bundle_for(const std::string& path, const std::vector<std::string>& sent, RunConfig config) {
  client::Bundle bundle = client::bundle_workflow(path, {sent.begin(), sent.end()});
  for (auto [flag, file] :
       {std::pair("--platform=", &config.platform_file), std::pair("--plan=", &config.saved_plan_file)}) {
    if (!file->empty())
      bundle.flags.push_back(flag +
                             bundle.add(std::filesystem::absolute(std::exchange(*file, "")), bundle.results));
  }
  // This folder is on the cluster, so it must not be made absolute here.
  if (!config.local_dir.empty())
    bundle.flags.push_back("--local-dir=" + std::exchange(config.local_dir, "").native());
  config.resume = Resume::as_workflow_says;
  std::ranges::copy(to_flags(config), std::back_inserter(bundle.flags));
  return bundle;
}

/// Gives the id of the last run of this workflow that was sent to the host, or an empty string.
std::string latest_sent(const client::Bundle& bundle, const std::string& host) {
  std::string id;
  for (const client::Record& record : client::Record::all()) {
    const auto workflow = record.bundle.files.find(bundle.workflow);
    if (record.host.name == host && workflow != record.bundle.files.end() &&
        workflow->second == bundle.files.at(bundle.workflow))
      id = record.id;
  }
  return id;
}

}  // namespace

SentWorkflow send_workflow(SubmittedWorkflow submitted, const HostConfig& host,
                           const std::vector<std::string>& paths_to_send) {
  RunConfig& config = submitted.config;
  config.require_readable_plan();
  client::Bundle bundle = bundle_for(submitted.path, paths_to_send, config);
  bundle.sbatch_flags = submitted.sbatch_flags;
  config.take_default_from(read_workflow(submitted.path));

  const sbatch::CommandLine line(bundle.sbatch_flags);
  if (!config.run_dir.empty())
    throw InputError("with --host, weft makes the run's folder; --remote-dir says where");
  if (line.find("wait"))
    throw InputError("with --host, wait by weft fetch --watch, which outlasts a lost connection");
  if (line.find("test-only")) throw InputError("--test-only does not go with --host");

  client::Tasks tasks(host.host());
  const std::string earlier = config.resumes() ? latest_sent(bundle, host.name) : "";
  if (!earlier.empty()) return {tasks.resume(earlier, bundle)};
  return {tasks.submit(bundle), {bundle.old_outputs.begin(), bundle.old_outputs.end()}};
}

}  // namespace weft::app
