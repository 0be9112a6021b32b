#pragma once

#include <map>

#include "app/dag_job/dag_job.hpp"

namespace weft::app {

/// The private folder of a job that transfers files, as HTCondor has it. The job's own paths are relative to
/// the current folder. Any failure to copy throws.
class JobFolder {
 public:
  /// The job must outlive it.
  explicit JobFolder(const DagJob& job);

  const os::Path& path() const { return folder_.path(); }
  /// Gives the path of the copy, which has the execute permission.
  os::Path copy_program(const os::Path& program) const;
  void copy_inputs();
  /// Copies back the named outputs, or else each new or changed file at the top of the folder. A job that has
  /// failed may lack a named output.
  void return_outputs(bool has_succeeded) const;

 private:
  using Version = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  /// Gives where a file goes in the other folder. With a slash at its end, a folder stands for its contents.
  os::Path place_for(const os::Path& name) const;
  std::map<std::string, Version> top_files() const;

  const DagJob* job_;
  os::PrivateFolder folder_;
  std::map<std::string, Version> before_;
};

}  // namespace weft::app
