#include <algorithm>

#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/safe_name.hpp"
#include "formats/batch/interpreter.hpp"
#include "shims/commands.hpp"
#include "shims/options.hpp"
#include "shims/real_command.hpp"
#include "shims/run_link.hpp"
#include "shims/streams.hpp"
#include "shims/submit/job_request.hpp"

namespace weft::shims {
namespace {

/// These count for more than the script's lines, and for less than the command line.
void take_variables(formats::Directives& options) {
  constexpr auto kOptions =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"ACCOUNT", "account"},
                                                                    {"ARRAY_INX", "array"},
                                                                    {"CONSTRAINT", "constraint"},
                                                                    {"CPUS_PER_GPU", "cpus-per-gpu"},
                                                                    {"ERROR", "error"},
                                                                    {"EXCLUSIVE", "exclusive"},
                                                                    {"EXPORT", "export"},
                                                                    {"GPUS", "gpus"},
                                                                    {"GPUS_PER_NODE", "gpus-per-node"},
                                                                    {"GPUS_PER_TASK", "gpus-per-task"},
                                                                    {"GRES", "gres"},
                                                                    {"INPUT", "input"},
                                                                    {"JOB_NAME", "job-name"},
                                                                    {"MEM_PER_CPU", "mem-per-cpu"},
                                                                    {"MEM_PER_GPU", "mem-per-gpu"},
                                                                    {"MEM_PER_NODE", "mem"},
                                                                    {"NO_REQUEUE", "no-requeue"},
                                                                    {"OPEN_MODE", "open-mode"},
                                                                    {"OUTPUT", "output"},
                                                                    {"PARTITION", "partition"},
                                                                    {"QOS", "qos"},
                                                                    {"REQUEUE", "requeue"},
                                                                    {"RESERVATION", "reservation"},
                                                                    {"SIGNAL", "signal"},
                                                                    {"TIMELIMIT", "time"},
                                                                    {"WAIT", "wait"}});
  for (const auto& [variable, name] : kOptions) {
    const auto value = os::variable(fmt::format("SBATCH_{}", variable));
    if (value)
      options.set(std::string(name), sbatch::find_option(name)->takes == sbatch::Takes::value ? *value : "");
  }
}

std::string read_script(const sbatch::CommandLine& line) {
  if (const auto command = line.find("wrap")) {
    if (line.script) throw InputError("Script arguments not permitted with --wrap option");
    return "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n" + *command + '\n';
  }
  if (!line.script) return os::read_up_to(0, limits::kCallBytes + 1, "the script");
  try {
    const os::Path found =
        os::exists_after_refresh(*line.script)
            ? os::Path(*line.script)
            : os::find_program(*line.script, os::variable("PATH").value_or("")).value_or("");
    return os::read_file(found, limits::kCallBytes + 1);
  } catch (const std::system_error&) {
    throw InputError("Unable to open file " + *line.script);
  }
}

void require_script(const std::string& text) {
  if (text.empty()) throw InputError("Batch script is empty!");
  if (formats::interpreter_of(text).empty())
    throw InputError(
        "This does not look like a batch script.  The first\nsbatch: error: line must start with #! followed "
        "by the path to an "
        "interpreter.\nsbatch: error: For instance: #!/bin/sh");
  if (text.find('\0') != std::string::npos)
    throw InputError(
        "The Slurm controller does not allow scripts that\nsbatch: error: contain a NULL character '\\0'.");
  if (text.find("\r\n") != std::string::npos)
    throw InputError(
        "Batch script contains DOS line breaks (\\r\\n)\nsbatch: error: instead of expected UNIX line breaks "
        "(\\n).");
}

/// Gives the name of the program that the command begins with.
std::string label_for_wrapped(std::string_view command) {
  command.remove_prefix(std::min(command.find_first_not_of(" \t\n"), command.size()));
  return safe_name(os::Path(command.substr(0, command.find_first_of(" \t\n;=<>|&"))).filename().native());
}

int status_after_wait(capture::JobId id) {
  int status = 0;
  const capture::Answer answer = wait_for_job(id);
  for (const capture::JobView& job : answer.jobs()) {
    const capture::Progress& end = job.progress();
    status = std::max({status, end.exit_status(), end.state() == capture::COMPLETED ? 0 : 1});
  }
  return status;
}

}  // namespace

int run_sbatch(const os::Arguments& arguments) {
  const sbatch::CommandLine line(arguments);
  // These submit nothing, or a run of its own.
  if (line.find("test-only") || line.find("dag")) become_real("sbatch", arguments);
  const std::string text = read_script(line);
  require_script(text);
  const std::string source = line.script.value_or("stdin");
  formats::Directives options(line.find("wrap") ? "" : text, source, formats::Directives::For::captured_job);
  take_variables(options);
  for (const auto& [name, value] : line.options) options.set(name, value);

  const std::string name =
      line.find("wrap") ? "wrap" : os::Path(line.script.value_or("sbatch")).filename().native();
  capture::Submission job = job_with(options, name);
  if (line.find("wrap") && job.name() == name)
    job.mutable_kind()->set_label(label_for_wrapped(options.text("wrap")));
  job.set_text(text);
  if (line.script) job.set_path(std::filesystem::absolute(*line.script).lexically_normal());
  job.mutable_arguments()->Add(line.script_arguments.begin(), line.script_arguments.end());
  const capture::JobId id = submit(std::move(job), "Batch job submission failed: ");
  if (!options.has("quiet"))
    print(fmt::format("{}{}\n", options.has("parsable") ? "" : "Submitted batch job ", id));
  return options.has("wait") ? status_after_wait(id) : 0;
}

}  // namespace weft::shims
