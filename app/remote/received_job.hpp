#pragma once

#include "client/tasks/protocol.hpp"
#include "runtime/lock/run_lock.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::cli {

/// On the cluster, the folder of a job that a client has sent.
///
/// A round is submitted at most once, however often it is asked for and wherever a process dies. Under a
/// claim, its intent is written before sbatch runs and its receipt after. With an intent alone, the run and
/// Slurm's queue tell.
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
  std::unique_ptr<RunLock> run_lock() const;
  /// Under the claim.
  client::Receipt settle(int round, const std::string& remarks) const;

  os::Path folder_;
};

}  // namespace weft::cli
