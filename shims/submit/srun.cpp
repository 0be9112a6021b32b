#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "formats/batch/requests.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "shims/commands.hpp"
#include "shims/options.hpp"
#include "shims/real_command.hpp"
#include "shims/run_link.hpp"
#include "shims/streams.hpp"
#include "shims/submit/job_request.hpp"
#include "shims/submit/relayed_streams.hpp"

namespace weft::shims {
namespace {

Options read_srun_options(const os::Arguments& arguments) {
  std::vector<Options::Spec> known;
  std::ranges::copy_if(sbatch::kKnownOptions, std::back_inserter(known),
                       [](const Options::Spec& option) { return option.of != sbatch::Of::sbatch; });
  return {known, arguments, true};
}

/// A job of its own has no Slurm around it, so its ranks are plain processes.
int run_ranks_here(const Options& options) {
  for (const char* name : {"output", "error", "input", "label", "multi-prog", "pty", "chdir"}) {
    if (options.has(name)) throw InputError(fmt::format("weft cannot honour --{} without Slurm", name));
  }
  const int ranks =
      formats::parse_positive(options.find("ntasks").value_or(os::variable("SLURM_NTASKS").value_or("1")));
  setenv("SLURM_NTASKS", std::to_string(ranks).c_str(), 1);
  std::vector<pid_t> children;
  for (int rank = 0; rank < ranks; ++rank) {
    for (const char* name : {"SLURM_PROCID", "SLURM_LOCALID"}) setenv(name, std::to_string(rank).c_str(), 1);
    children.push_back(os::spawn(options.words()));
  }
  int status = 0;
  for (const pid_t child : children) status = std::max(status, os::wait_for(child).code);
  return status;
}

capture::Submission job_for(const Options& options) {
  if (options.has("pty") || options.has("jobid"))
    throw InputError("weft cannot honour --pty or --jobid in a pipeline's script");
  const std::string source = "srun";
  formats::Directives of_job("", source, formats::Directives::For::captured_job);
  std::string step;
  for (const auto& [name, value] : options.given()) {
    const sbatch::KnownOption* const option = sbatch::find_option(name);
    if (option != nullptr && option->of == sbatch::Of::both) {
      // With srun, the variables are the caller's whatever the list says.
      of_job.set(name, name == "export" && in_lower_case(value) == "none" ? "NIL" : value);
    } else if (name != "unbuffered" && name != "immediate") {
      step += ' ' + shell_quote(flag_for(name, value));
    }
  }
  capture::Submission job = job_with(of_job, os::Path(options.words().front()).filename());
  if (!options.has("output")) job.clear_output();
  const bool is_step = !step.empty() || formats::read_requests(of_job).shape.ranks > 1;
  job.set_text(fmt::format("#!/bin/bash\nexec {}\"$@\"\n", is_step ? "srun" + step + " -- " : ""));
  job.mutable_arguments()->Add(options.words().begin(), options.words().end());
  job.set_is_srun(true);
  job.set_no_requeue(true);
  job.set_is_cancelled_if_invalid(true);
  return job;
}

int report_end(const capture::Progress& job) {
  constexpr int kFirstSignalCode = 128;
  if (job.state() == capture::COMPLETED) return 0;
  if (job.starts() == 0) throw InputError("Unable to allocate resources: Job dependency problem");
  if (job.signal() != 0 || job.exit_status() == 0) {
    const int signal = job.signal() != 0 ? job.signal() : SIGTERM;
    print_error(fmt::format("srun: error: {}: task 0: {}", job.nodes(), strsignal(signal)));
    return kFirstSignalCode + signal;
  }
  print_error(
      fmt::format("srun: error: {}: task 0: Exited with exit code {}", job.nodes(), job.exit_status()));
  return job.exit_status();
}

int run_as_job(const Options& options) {
  capture::Submission job = job_for(options);
  RelayedStreams streams(job);
  // As with Slurm's srun, the job ends if this is told to.
  sigset_t stops{};
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops, signal);
  sigprocmask(SIG_BLOCK, &stops, nullptr);
  capture::JobName name;
  name.set_id(submit(std::move(job), "Unable to allocate resources: "));
  const capture::Answer answer = wait_for_job(name.id(), [&] {
    streams.print_new();
    if (const timespec at_once{}; sigtimedwait(&stops, nullptr, &at_once) > 0)
      change_job(capture::Call::Change::CANCEL, name);
  });
  streams.print_new();
  return report_end(answer.jobs(0).progress());
}

}  // namespace

int run_srun(const os::Arguments& arguments) {
  const bool submits = os::variable("WEFT_SRUN_SUBMITS").has_value();
  if (!submits && !os::variable("WEFT_JOB_ID").value_or("").empty()) become_real("srun", arguments);
  if (!submits && !os::variable("WEFT_JOB_ID") && has_real("srun"))
    throw InputError("weft needs the job's WEFT_ variables to start a step");
  const Options options = read_srun_options(arguments);
  if (options.words().empty()) throw InputError("No command given to execute.");
  return submits ? run_as_job(options) : run_ranks_here(options);
}

}  // namespace weft::shims
