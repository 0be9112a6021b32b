#include "app/remote/fetcher.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/console/sent_job_text.hpp"
#include "cli/flags/host_flags.hpp"

namespace weft::cli {

int fetch_command(Flags& flags) {
  std::string typed;
  app::FetchConfig config;
  app::HostConfig host;
  bool list = false;
  bool discard = false;
  bool json = false;
  flags.option("RUN", "", typed,
               "A run's id, job id or folder on the cluster; the latest sent from here if left out");
  declare_host(flags, host);
  flags.flag("--watch", config.watches, "Go on until the run ends, through lost connections");
  flags.option("-o,--output", "DIR", config.folder, "Put the results here, not beside the workflow");
  flags.list("--also", "PATTERN", config.also,
             "Fetch these files too, which no task declares; may be repeated");
  flags.flag("--remove", config.will_remove,
             "Then delete the run's files on the cluster and forget it, if all that it wrote is here");
  flags.flag("--discard", discard, "Delete and forget it, and fetch nothing");
  flags.flag("--list", list, "List the runs that this machine has sent, and fetch nothing");
  flags.flag("--json", json, "Print JSON");
  flags.parse();

  if (list) {
    ConsoleObserver console;
    const std::vector<client::Progress> jobs = app::list_sent_runs(host, console);
    print_result(json ? sent_jobs_json(jobs) : sent_jobs_text(jobs));
    return kSuccess;
  }

  const app::RemoteRun run = app::require_remote_run(host, typed);
  app::Fetcher fetcher(run);
  if (discard) {
    fetcher.discard();
    say("removed " + run.id);
    return kSuccess;
  }

  const auto [job, was_unsent] = fetcher.fetch(config, sent_job_printer());
  if (was_unsent) print_to_stderr(job.remarks);
  print_result(json ? sent_job_json(job) : sent_job_text(job));
  if (job.state == client::State::succeeded && job.fetched.empty())
    say("no task declares an output in the workflow's folder; --also . fetches all that the run wrote "
        "there");
  if (config.will_remove) {
    fetcher.remove_if_all_is_here(job);
    say("removed " + job.id);
  }
  return has_ended(job.state) && job.state != client::State::succeeded ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
