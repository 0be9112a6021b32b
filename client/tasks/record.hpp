#pragma once

#include "client/ssh/transfer.hpp"
#include "weft/tasks/bundle.hpp"
#include "weft/tasks/progress.hpp"

namespace weft::client {

/// All that this machine knows about a job, stored in one file under $XDG_STATE_HOME/weft/sent. It is saved
/// before anything is sent to the cluster.
struct Record {
  std::string id;
  Host host;
  Bundle bundle;
  /// The remote folder of a run that was not sent from here. The bundle then has only a name and a results
  /// folder.
  std::string adopted_run;
  /// The folder from which it was submitted.
  std::string origin;
  /// The time since 1970.
  Seconds sent_at{0};
  int round = 1;
  State state = State::sending;
  Tally run;
  std::string remarks;
  std::string trouble;
  /// The journal's size when all its results were last fetched.
  std::uint64_t journal_size = 0;
  /// These give, by name, the versions that were sent or fetched. They are not fetched again even if the
  /// local copy is gone.
  std::map<std::string, FileStamp> sent;
  std::map<std::string, FileStamp> fetched;

  /// Throws an InputError if there is no such job.
  static Record read(const std::string& id);
  /// Gives the oldest first, and skips any that cannot be read.
  static std::vector<Record> all();
  static std::vector<std::string> ids();
  void save() const;
  void erase() const;

  os::Path remote_folder() const { return os::Path(host.folder) / id; }
  std::string run_folder() const {
    return adopted_run.empty() ? (remote_folder() / "run").native() : adopted_run;
  }
  Progress progress() const;
};

/// These store and load the settings with which the last job was sent to a host. They outlast the jobs.
void remember_host(const Host& host);
Host recall_host(const std::string& name);

/// Gives one thread of one process the right to change a record and transfer its files.
class RecordLock {
 public:
  enum class IfTaken : std::uint8_t { wait, give_up };

  explicit RecordLock(const std::string& id, IfTaken if_taken = IfTaken::wait);
  bool is_held() const { return is_held_; }

 private:
  os::Fd file_;
  bool is_held_ = false;
};

}  // namespace weft::client
