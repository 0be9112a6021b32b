#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// The files through which a further job and its coordinator find each other. Only the run's owner can enter
/// their folder, as the order holds the run's key.
class JobFiles {
 public:
  JobFiles(const RunFolder& run, const std::string& name) : stem_(run.jobs() / name) {}
  static void create_folder(const RunFolder& run);
  /// Gives the names of the jobs that have a file with this extension.
  static std::vector<std::string> names_with(const RunFolder& run, std::string_view extension);

  static constexpr std::string_view kId = ".id";
  static constexpr std::string_view kEnded = ".ended";

  std::string name() const { return stem_.filename(); }
  /// It holds a wire::FurtherJob. The job ends when this file is gone.
  os::Path order() const { return with(".order"); }
  /// It holds Slurm's id for the job.
  os::Path id() const { return with(kId); }
  /// The job writes this once its agents and their tasks are gone. It says why, if an agent told.
  os::Path ended() const { return with(kEnded); }
  /// The folder of the tools that its tasks find on their PATH.
  os::Path tools() const { return with(".tools"); }
  void remove() const;

 private:
  os::Path with(std::string_view extension) const { return os::Path(stem_) += extension; }

  os::Path stem_;
};

}  // namespace weft::app
