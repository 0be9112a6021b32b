#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/sent_jobs.hpp"
#include "cli/flags/host_flags.hpp"
#include "report/text/table.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

void list_sent(const HostFlags& remote, bool json) {
  std::vector<client::Progress> jobs;
  for (const std::string& id : client::Record::ids()) {
    try {
      client::Record::read(id);
    } catch (const InputError& damage) {
      say(damage.what());
    }
  }
  for (const client::Record& record : client::Record::all()) {
    if (!remote.is_given() || record.host.name == remote.name()) jobs.push_back(record.progress());
  }
  print_result(json ? report::sent_jobs_json(jobs) : report::sent_jobs_text(jobs));
}

void remove_if_all_is_here(client::Tasks& tasks, const client::Progress& job) {
  const std::vector<std::string> left =
      has_ended(job.state) ? tasks.left_behind(job.id) : std::vector<std::string>();
  if (!left.empty())
    throw InputError(fmt::format(
        "nothing was removed, as the run wrote {} that this machine lacks or has in another version, such as "
        "'{}'; --also . fetches what was never fetched, and --discard deletes all",
        counted(left.size(), "file"), report::printable(left.front())));
  tasks.remove(job.id);
  say("removed " + job.id);
}

void discard_sent(client::Tasks& tasks, const std::string& id) {
  if (id.empty()) throw InputError("--discard is for the runs that weft fetch --list shows");
  if (client::Record::read(id).state == client::State::sending) tasks.cancel(id);
  tasks.remove(id);
  say("removed " + id);
}

}  // namespace

int fetch_command(Flags& flags) {
  std::string typed;
  std::string folder;
  std::vector<std::string> also;
  HostFlags remote;
  bool watch = false;
  bool list = false;
  bool remove = false;
  bool discard = false;
  bool json = false;
  flags.option("RUN", "", typed,
               "A run's id, job id or folder on the cluster; the latest sent from here if left out");
  remote.declare(flags);
  flags.flag("--watch", watch, "Go on until the run ends, through lost connections");
  flags.option("-o,--output", "DIR", folder, "Put the results here, not beside the workflow");
  flags.list("--also", "PATTERN", also, "Fetch these files too, which no task declares; may be repeated");
  flags.flag("--remove", remove,
             "Then delete the run's files on the cluster and forget it, if all that it wrote is here");
  flags.flag("--discard", discard, "Delete and forget it, and fetch nothing");
  flags.flag("--list", list, "List the runs that this machine has sent, and fetch nothing");
  flags.flag("--json", json, "Print JSON");
  flags.parse();
  if (list) {
    list_sent(remote, json);
    return kSuccess;
  }

  const RemoteRun run = remote.require(typed);
  client::Tasks tasks(run.host);
  if (discard) {
    discard_sent(tasks, run.id);
    return kSuccess;
  }
  const std::string id = run.id.empty() ? tasks.adopt(run.run, folder.empty() ? "." : folder).id : run.id;
  tasks.want_missing(id, folder);
  const bool was_unsent = client::Record::read(id).state == client::State::sending;
  if (was_unsent && remove && !watch)
    throw InputError(
        id + " is not known to have reached Slurm; weft fetch goes on sending it, and --discard drops it");
  client::Progress job = watch ? watch_sent(tasks, id) : tasks.update(id, also);
  if (watch && !also.empty()) job = tasks.update(id, also);
  if (was_unsent) print_aside(job.remarks);
  print_result(json ? report::sent_job_json(job) : report::sent_job_text(job));
  if (job.state == client::State::succeeded && job.fetched.empty())
    say("no task declares an output in the workflow's folder; --also . fetches all that the run wrote "
        "there");
  if (remove) remove_if_all_is_here(tasks, job);
  return has_ended(job.state) && job.state != client::State::succeeded ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
