#pragma once

#include "app/observer.hpp"
#include "app/remote/remote_run.hpp"

namespace weft::app {

/// Lists the runs that this machine has sent, as it last saw them. If a host is given, it lists only those
/// there.
std::vector<client::Progress> list_sent_runs(const HostConfig& host, Observer& observer);

struct FetchConfig {
  /// If this is empty, the results go beside the workflow.
  std::string folder;
  /// Files that match these patterns are fetched too, though no task declares them.
  std::vector<std::string> also;
  /// The fetch goes on until the run ends, through lost connections.
  bool watches = false;
  /// The caller will then remove the run, which is refused beforehand if the run may not have reached Slurm.
  bool will_remove = false;
};

struct Fetched {
  client::Progress job;
  /// The fetch first had to finish sending the run.
  bool was_unsent = false;
};

/// Brings home the results of one run, over one connection.
class Fetcher {
 public:
  explicit Fetcher(RemoteRun run) : run_(std::move(run)), tasks_(run_.host) {}

  /// While it watches, it calls `on_update` after each poll.
  Fetched fetch(const FetchConfig& config, const client::Tasks::Observer& on_update);
  /// Deletes the run's files on the cluster and forgets it. Throws an InputError if that would lose a file.
  void remove_if_all_is_here(const client::Progress& job);
  /// Deletes and forgets the run, whatever it wrote.
  void discard();

 private:
  RemoteRun run_;
  client::Tasks tasks_;
};

}  // namespace weft::app
