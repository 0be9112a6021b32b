#pragma once

#include <set>

#include "runtime/files/recent_values.hpp"
#include "runtime/results/upstream.hpp"

namespace weft {

/// The declared inputs of tasks that no result tells the content of, so that they must be looked at.
class DiskInputs {
 public:
  /// Both must outlive it.
  DiskInputs(TaskResults& results, const TaskEnds& ends) : results_(&results), ends_(&ends) {}

  /// As dependencies with no versions, each once. An INPUT is for the task's node to read. OTHER_MATCHES is a
  /// pattern or a folder of outputs, which may hold files of the user's too.
  std::vector<files::Dependency> of(TaskId task);
  /// Of OTHER_MATCHES. It is zero if there are none.
  FileDigests::Version version_of_others(const files::Dependency& input);

 private:
  void add_files_of(TaskId vertex, bool are_exact, std::vector<files::Dependency>& inputs) const;
  bool is_output_file(const std::string& path);
  /// The paths in the folder, less the output files.
  std::vector<std::string> others_in(const std::string& folder);
  std::vector<std::string> other_matches_of(const std::string& pattern, std::size_t& count);

  TaskResults* results_;
  const TaskEnds* ends_;
  RecentValues<std::vector<std::string>> listings_;
  RecentValues<FileDigests::Version> versions_;
  /// Joins that have no such inputs, by their first file and their count of files.
  std::set<std::pair<FileId, std::size_t>> plain_joins_;
};

}  // namespace weft
