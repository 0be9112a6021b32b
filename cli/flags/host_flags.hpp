#pragma once

#include "cli/console/console.hpp"
#include "cli/flags/flags.hpp"
#include "client/tasks/record.hpp"
#include "weft/tasks/tasks.hpp"

namespace weft::cli {

/// A run on another machine.
struct RemoteRun {
  client::Host host;
  /// As weft there takes it.
  std::string run;
  /// Empty unless it is on this machine's list.
  std::string id;

  /// Runs `weft COMMAND FLAGS -- RUN REST` there, and gives its exit status.
  int ask(os::Arguments command, const os::Arguments& rest = {},
          const client::Tasks::Printer& output = print_result) const;
};

/// --host, and what goes with it.
class HostFlags {
 public:
  void declare(Flags& flags);
  /// For the commands that send a job.
  void declare_folder(Flags& flags);

  bool is_given() const { return !name_.empty(); }
  const std::string& name() const { return name_; }
  /// What the flags leave open is as it was for the last job sent there.
  client::Host host() const;

  /// Empty if the run that RUN names is on this machine. A job that was sent from here needs no --host.
  std::optional<RemoteRun> find(const std::string& typed) const;
  /// The same where it cannot be a run of this machine, so it throws an InputError instead.
  RemoteRun require(const std::string& typed) const;

 private:
  std::optional<RemoteRun> find_sent(const std::string& typed) const;

  std::string name_;
  std::string program_;
  std::string folder_;
};

/// Tells the user what became of a submission, and gives whether Slurm has it.
bool announce_sent(const client::Progress& job);
/// Follows it to its end, with a line for each change.
client::Progress watch_sent(client::Tasks& tasks, const std::string& id);

}  // namespace weft::cli
