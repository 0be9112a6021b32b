#pragma once

#include "client/ssh/transfer.hpp"
#include "weft/tasks/bundle.hpp"
#include "weft/tasks/progress.hpp"

namespace weft::client {

/// All that this machine knows of a job, in one file under $XDG_STATE_HOME/weft/sent. It is on the disk
/// before the cluster hears of the job.
struct Record {
  std::string id;
  Host host;
  Bundle bundle;
  /// The folder there of a run that was not sent from here. Its bundle has only a name and a place for
  /// results.
  std::string adopted_run;
  /// The folder from which it was submitted.
  std::string origin;
  /// After 1970.
  Seconds sent_at{0};
  int round = 1;
  State state = State::sending;
  Tally run;
  std::string remarks;
  std::string trouble;
  /// All the results that the journal had at this size are here.
  std::uint64_t journal_size = 0;
  /// By name, the versions that are not to be fetched (again), whatever has become of them here.
  std::map<std::string, FileStamp> sent;
  std::map<std::string, FileStamp> fetched;

  /// Throws an InputError if there is none.
  static Record read(const std::string& id);
  /// Oldest first. One that cannot be read is passed over.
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

/// How the last job was sent to it, which outlasts the jobs themselves.
void remember_host(const Host& host);
Host recall_host(const std::string& name);

/// The sole right to change a record and move its files, among threads and processes.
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
