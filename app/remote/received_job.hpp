#pragma once

#include "client/tasks/protocol.hpp"
#include "runtime/lock/run_lock.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// On the cluster, the folder of a job that a client has sent.
///
/// A round is submitted at most once, however often it is asked for and wherever a process dies. Under a
/// lock, an intent file is written before sbatch runs and a receipt file after. If there is only an intent,
/// the run and Slurm's queue show whether it was submitted.
class ReceivedJob {
 public:
  explicit ReceivedJob(const os::Path& folder) : folder_(std::filesystem::absolute(folder)) {}

  os::Path work() const { return folder_ / "work"; }

  client::Receipt receipt_for(int round) const;
  /// Throws an InputError with what `weft submit` said, if that refuses it.
  client::Receipt submit(const client::Submit& order) const;
  void remove() const;

 private:
  RunFolder run() const { return RunFolder(folder_ / "run"); }
  os::Path intent(int round) const { return folder_ / ("intent-" + std::to_string(round)); }
  os::Path receipt(int round) const { return folder_ / ("receipt-" + std::to_string(round)); }
  std::unique_ptr<RunLock> lock() const;
  /// Finds out whether the round was submitted, and writes its receipt if so. The caller must hold the lock.
  client::Receipt resolve_round(int round, const std::string& remarks) const;

  os::Path folder_;
};

}  // namespace weft::app
