#pragma once

#include <optional>

#include "base/os/process.hpp"
#include "weft/tasks/tasks.hpp"

namespace weft::app {

/// What the user says about a cluster's login node. An empty value means that none is given.
struct HostConfig {
  std::string name;
  /// This is the path of weft there.
  std::string program;
  /// The jobs' files go into this folder there.
  std::string folder;

  bool is_given() const { return !name.empty(); }
  /// Whatever is not given stays as it was for the last job that was sent there.
  client::Host host() const;
};

/// A run on another machine.
struct RemoteRun {
  client::Host host;
  /// This is the name by which weft on that machine finds it.
  std::string run;
  /// The id is empty unless the run is on this machine's list.
  std::string id;

  /// It is on the list, but is not known to have reached Slurm.
  bool is_unsent() const;
  /// It was sent from this machine, not started on the cluster.
  bool was_sent_from_here() const;
  /// Drops a run that `is_unsent`.
  void cancel_unsent() const;
  /// Runs `weft COMMAND -- RUN REST` there, and gives the status that it exited with.
  int run_weft(os::Arguments command, const os::Arguments& rest, const client::Tasks::Printer& output,
               const client::Tasks::Printer& errors) const;
};

/// Gives nothing if `typed` names a run on this machine. A run that was sent from here needs no host.
std::optional<RemoteRun> find_remote_run(const HostConfig& config, const std::string& typed);
/// Throws an InputError unless `typed` names a run on another machine.
RemoteRun require_remote_run(const HostConfig& config, const std::string& typed);

}  // namespace weft::app
