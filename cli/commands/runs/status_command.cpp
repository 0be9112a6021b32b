#include <utility>

#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/progress_display.hpp"
#include "cli/flags/host_flags.hpp"
#include "report/data/json.hpp"
#include "report/text/progress.hpp"
#include "report/text/queue_text.hpp"
#include "report/text/status_text.hpp"

namespace weft::cli {
namespace {

RunStatus watch_until_end(const RunFolder& run) {
  ProgressDisplay display;
  std::vector<std::string> told;
  std::size_t shown = 0;
  return app::watch_run(run, [&](const RunStatus& status) {
    std::vector<std::string> lines = report::waiting_lines(status);
    // Tasks' jobs come and go all the time, and matter only when they hold up the whole run.
    if (status.is_only_waiting() && !lines.empty() && lines != told) {
      for (const std::string& line : lines) display.tell("waiting for " + line);
      told = std::move(lines);
    }
    if (status.started) display.update(status, status.elapsed, std::nullopt);
    if (!display.on_terminal() && std::exchange(shown, status.ended_count()) != status.ended_count()) {
      print_to_stderr(report::progress_words(status, status.elapsed) + "\n");
    }
    return true;
  });
}

}  // namespace

int status_command(Flags& flags) {
  std::string typed;
  std::string sent_to;
  bool watch = false;
  bool json = false;
  bool all = false;
  bool explains = false;
  flags.option("RUN", "", typed, kRunHelp);
  flags.flag("--watch", watch, "Show progress until the run ends; exit with 1 unless it succeeded");
  flags.flag("--explain", explains, "Also show the replans, the nodes, and why the prediction was off");
  flags.flag("--json", json, "Print JSON");
  flags.flag("--all", all, "Explain, and list every task and replan of a large run too");
  flags.hidden_option("--sent-to", sent_to);
  app::HostConfig host;
  declare_host(flags, host);
  flags.parse();

  if (const auto there = app::find_remote_run(host, typed)) {
    os::Arguments command{"status"};
    for (const auto& [flag, is_set] :
         {std::pair("--watch", watch), {"--json", json}, {"--all", all}, {"--explain", explains}}) {
      if (is_set) command.emplace_back(flag);
    }
    if (there->was_sent_from_here()) command.push_back("--sent-to=" + there->host.name);
    return there->run_weft(command, {}, print_result, print_to_stderr);
  }

  const RunFolder run = app::find_run(typed);
  const RunStatus status = watch ? watch_until_end(run) : app::status_with_waiting_jobs(run);
  if (watch) app::refresh_outputs(run, status);
  const report::Detail unless_all = explains ? report::Detail::explained : report::Detail::brief;
  print_result(json ? report::status_json(status, run.path(), app::parameters_of(run))
                    : (watch && !all ? "" : report::task_table(status, all)) +
                          report::summary_text(status, run.display_name(),
                                               all ? report::Detail::all : unless_all, sent_to));
  return watch && status.state != RunState::succeeded ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
