#include "app/dag_job/dag_job.hpp"

#include <optional>

#include <unistd.h>

#include "app/dag_job/job_folder.hpp"
#include "base/os/host.hpp"
#include "formats/batch/interpreter.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

namespace {

/// Of two variables with one name, the later holds.
std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
  std::vector<std::string> all = os::environment();
  for (const std::string& entry : variables) {
    std::erase_if(all, [&](const std::string& other) {
      return other.starts_with(entry.substr(0, entry.find('=') + 1));
    });
    all.push_back(entry);
  }
  return all;
}

/// Gives nothing for a compiled program.
os::Arguments interpreter_for(const std::string& program) {
  constexpr std::size_t kLongestLine = 256;
  if (!std::filesystem::is_regular_file(program)) return {};
  const std::string start = os::read_file(program, kLongestLine);
  if (start.find('\0') != std::string::npos) return {};
  const os::Arguments named = formats::interpreter_of(start);
  return named.empty() ? os::Arguments{"bash"} : named;
}

os::Exit run_program(const os::Arguments& command, const os::SpawnOptions& options) {
  try {
    return os::wait_for(os::spawn(command, options));
  } catch (const std::system_error&) {
    // Bash can run a script that has no #! line, and gives the usual message and status for any other error.
    os::Arguments through_bash{"bash", "-c", R"(exec "$0" "$@")"};
    through_bash.insert(through_bash.end(), command.begin(), command.end());
    return os::wait_for(os::spawn(through_bash, options));
  }
}

}  // namespace

DagJob DagJob::parse(const os::Arguments& words) {
  DagJob job;
  auto word = words.begin();
  const auto next = [&] {
    if (word == words.end())
      throw InputError("this command is for the tasks that weft makes of a DAGMan file");
    return *word++;
  };
  for (std::string option; (option = next()) != "run";) {
    job.is_private |= option == "private";
    job.copies_program |= option == "copy-program";
    job.keeps_paths |= option == "keep-paths";
    job.returns_only_on_success |= option == "only-on-success";
    job.returns_only_named |= option == "only-named";
    if (option == "signal") job.signal_file = next();
    if (option == "env") job.variables.push_back(next());
    if (option == "in") job.inputs.push_back(next());
    if (option == "out") job.outputs.push_back(next());
    if (option == "remap") {
      std::string& path = job.remaps[next()];
      path = next();
    }
  }
  job.command = {next()};
  job.command.insert(job.command.end(), word, words.end());
  return job;
}

os::Exit run_dag_job(DagJob job) {
  const std::string program = job.command.front();
  bool lacks_permission = access(program.c_str(), R_OK) == 0 && access(program.c_str(), X_OK) != 0;
  if (lacks_permission && !job.copies_program) {
    // A script runs in place, as it may look for its neighbours by its own path.
    const os::Arguments interpreter = interpreter_for(program);
    job.command.insert(job.command.begin(), interpreter.begin(), interpreter.end());
    lacks_permission = interpreter.empty();
  }
  std::optional<JobFolder> folder;
  if (job.is_private || lacks_permission) {
    folder.emplace(job);
    if (job.copies_program || lacks_permission) job.command.front() = folder->copy_program(program);
  }
  os::SpawnOptions options;
  if (job.is_private && folder) {
    options.folder = folder->path();
    folder->copy_inputs();
    job.variables.insert(job.variables.begin(), {"PWD=" + options.folder.native(),
                                                 "_CONDOR_SCRATCH_DIR=" + options.folder.native()});
  }
  const std::vector<std::string> environment = environment_with(job.variables);
  options.environment = &environment;
  const os::Exit exit = run_program(job.command, options);
  if (exit.signal != 0 && !job.signal_file.empty())
    os::replace_file(job.signal_file, std::to_string(exit.signal));
  if (job.is_private && folder && (exit.code == 0 || !job.returns_only_on_success))
    folder->return_outputs(exit.code == 0);
  return exit;
}

}  // namespace weft::app
