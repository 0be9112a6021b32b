#include "app/remote/fetcher.hpp"

#include <fmt/core.h>

#include "client/tasks/record.hpp"
#include "report/text/table.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

std::vector<client::Progress> list_sent_runs(const HostConfig& host, Observer& observer) {
  std::vector<client::Progress> jobs;
  for (const std::string& id : client::Record::ids()) {
    try {
      client::Record::read(id);
    } catch (const InputError& damage) {
      observer.on_notice(damage.what());
    }
  }
  for (const client::Record& record : client::Record::all()) {
    if (!host.is_given() || record.host.name == host.name) jobs.push_back(record.progress());
  }
  return jobs;
}

Fetched Fetcher::fetch(const FetchConfig& config, const client::Tasks::Observer& on_update) {
  const std::string id =
      run_.id.empty() ? tasks_.adopt(run_.run, config.folder.empty() ? "." : config.folder).id : run_.id;
  tasks_.want_missing(id, config.folder);
  const bool was_unsent = client::Record::read(id).state == client::State::sending;
  if (was_unsent && config.will_remove && !config.watches)
    throw InputError(
        id + " is not known to have reached Slurm; weft fetch goes on sending it, and --discard drops it");
  client::Progress job = config.watches ? tasks_.wait(id, on_update) : tasks_.update(id, config.also);
  if (config.watches && !config.also.empty()) job = tasks_.update(id, config.also);
  return {std::move(job), was_unsent};
}

void Fetcher::remove_if_all_is_here(const client::Progress& job) {
  const std::vector<std::string> left =
      has_ended(job.state) ? tasks_.left_behind(job.id) : std::vector<std::string>();
  if (!left.empty())
    throw InputError(fmt::format(
        "nothing was removed, as the run wrote {} that this machine lacks or has in another version, such as "
        "'{}'; --also . fetches what was never fetched, and --discard deletes all",
        counted(left.size(), "file"), report::printable(left.front())));
  tasks_.remove(job.id);
}

void Fetcher::discard() {
  if (run_.id.empty()) throw InputError("--discard is for the runs that weft fetch --list shows");
  if (run_.is_unsent()) tasks_.cancel(run_.id);
  tasks_.remove(run_.id);
}

}  // namespace weft::app
