#include <thread>

#include "app/status/run_lookup.hpp"
#include "base/os/stopwatch.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/progress_display.hpp"
#include "cli/flags/host_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/progress.hpp"
#include "report/text/status_text.hpp"

namespace weft::cli {
namespace {

RunStatus watch_until_end(const RunFolder& run) {
  // Whether the run is still alive may take a question to Slurm.
  constexpr Seconds kBetweenQuestions{10};
  ProgressDisplay display;
  RunStatus status = current_status(run);
  if (status.state == RunState::pending) say("waiting for job " + status.job_id + " to start");
  std::size_t shown = 0;
  Seconds expansion_input{0};
  for (os::Stopwatch since_asked; !has_ended(status.state);) {
    if (status.started) display.update(status, status.elapsed, std::nullopt);
    if (!display.on_terminal() && std::exchange(shown, status.ended_count()) != status.ended_count()) {
      print_aside(report::progress_words(status, status.elapsed) + "\n");
    }
    // A long journal is read less often.
    std::this_thread::sleep_for(std::max(Seconds{0.5}, expansion_input * 10));
    const os::Stopwatch watch;
    RunStatus journalled = journalled_status(run);
    expansion_input = watch.elapsed();
    if (has_ended(journalled.state) || since_asked.elapsed() < kBetweenQuestions) {
      status = std::move(journalled);
    } else {
      status = current_status(run);
      since_asked.restart();
    }
  }
  return status;
}

}  // namespace

int status_command(Flags& flags) {
  std::string typed;
  std::string sent_to;
  bool watch = false;
  bool json = false;
  bool all = false;
  flags.option("RUN", "", typed, kRunHelp);
  flags.flag("--watch", watch, "Show progress until the run ends; exit with 1 unless it succeeded");
  flags.flag("--json", json, "Print JSON");
  flags.flag("--all", all, "List every task and replan of a large run too");
  flags.hidden_option("--sent-to", sent_to);
  HostFlags remote;
  remote.declare(flags);
  flags.parse();
  if (const auto there = remote.find(typed)) {
    os::Arguments command{"status"};
    for (const auto& [flag, is_set] : {std::pair("--watch", watch), {"--json", json}, {"--all", all}}) {
      if (is_set) command.emplace_back(flag);
    }
    if (!there->id.empty() && client::Record::read(there->id).adopted_run.empty())
      command.push_back("--sent-to=" + there->host.name);
    return there->ask(command);
  }

  const RunFolder run = find_run(typed);
  const RunStatus status = watch ? watch_until_end(run) : current_status(run);
  print_result(json ? report::status_json(status, run.path())
                    : (watch && !all ? "" : report::task_table(status, all)) +
                          report::summary_text(status, run.display_name(), all, sent_to));
  return watch && status.state != RunState::succeeded ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
