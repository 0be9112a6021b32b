#pragma once

#include <memory>
#include <set>

#include "runtime/files/recent_values.hpp"
#include "runtime/results/upstream.hpp"

namespace weft {

/// Finds a task's declared inputs that must be read from disk, because no task's result describes their
/// content.
class DiskInputs {
 public:
  /// Both arguments must outlive this object.
  DiskInputs(TaskResults& results, const TaskEnds& ends) : results_(&results), ends_(&ends) {}

  /// Gives each input once, without a version. The task's node reads an INPUT. OTHER_MATCHES is a pattern or
  /// a folder of outputs, which may hold files of the user's too.
  std::vector<files::Dependency> of(TaskId task);
  /// Gives the version of an OTHER_MATCHES input, which is zero if it matches only outputs.
  FileDigests::Version version_of_others(const files::Dependency& input);

 private:
  using Names = std::shared_ptr<const std::vector<std::string>>;

  void add_files_of(TaskId vertex, bool are_exact, std::vector<files::Dependency>& inputs) const;
  bool is_output_file(const std::string& path);
  /// Gives the names in the folder that are not output files, sorted.
  Names other_names_in(const std::string& folder);
  std::vector<std::string> other_matches_of(const std::string& pattern, std::size_t& count);

  TaskResults* results_;
  const TaskEnds* ends_;
  RecentValues<Names> listings_;
  RecentValues<FileDigests::Version> versions_;
  /// The joins that are known to have no such inputs, each identified by its first file and its number of
  /// files.
  std::set<std::pair<FileId, std::size_t>> plain_joins_;
};

}  // namespace weft
