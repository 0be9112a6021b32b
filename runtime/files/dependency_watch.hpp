#pragma once

#include <map>

#include "runtime/command/task_commands.hpp"
#include "runtime/files/file_digests.hpp"
#include "runtime/files/input_versions.hpp"

namespace weft {

/// Notes what one attempt depends on besides other tasks' outputs: its declared inputs, and the files and
/// variables that its commands name.
class DependencyWatch {
 public:
  /// `outputs` are the task's own. The disk and the versions must outlive it.
  DependencyWatch(const Disk& disk, InputVersions& versions, const files::InputPlan& plan,
                  std::vector<std::string> outputs, const TaskCommands& commands, const CommandNames& names);

  /// Whether `begin` is sure to be brief.
  bool is_quick() const;
  /// Before the attempt's first command. It reads the files.
  void begin();
  /// After its last. A named file that has changed meanwhile is taken for the task's own doing, unless the
  /// command can only have read it.
  void end(files::Observed& observed) const;
  /// Whether a file that it began with is gone, so that an output may be the only copy.
  bool has_lost_a_file() const;

 private:
  struct Watched {
    files::Dependency dependency;
    /// Of a single file.
    std::optional<FileInfo> before;
    bool may_be_changed_by_task = false;
  };

  void add_named(const NamedPath& named, bool is_script, const files::InputPlan& plan);
  bool has_changed(const Watched& watched) const;

  const Disk* disk_;
  InputVersions* versions_;
  std::vector<std::string> outputs_;
  std::string workflow_folder_;
  std::vector<Watched> watched_;
  /// The files that named patterns matched.
  std::map<std::string, std::vector<FoundFile>> matches_;
};

/// Only a digest of a variable's value is recorded.
std::uint64_t version_of_variable(const std::string& name, const std::optional<std::string>& value);

}  // namespace weft
