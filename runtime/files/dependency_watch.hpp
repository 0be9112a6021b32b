#pragma once

#include <map>

#include "runtime/command/task_commands.hpp"
#include "runtime/files/file_digests.hpp"
#include "runtime/files/input_versions.hpp"

namespace weft {

/// Records what one attempt depends on besides other tasks' outputs: its declared inputs, and the files and
/// variables that its commands mention.
class DependencyWatch {
 public:
  /// `outputs` are the task's own outputs. The disk and the versions must outlive this object.
  DependencyWatch(const Disk& disk, InputVersions& versions, const files::InputPlan& plan,
                  std::vector<std::string> outputs, const TaskCommands& commands, const CommandNames& names);

  /// Whether `begin` has so little to read that it will return quickly.
  bool is_quick() const;
  /// Reads the files' versions. Call it before the attempt's first command.
  void begin();
  /// Call it after the attempt's last command. If a mentioned file has changed, the task is assumed to have
  /// changed it, unless the command can only have read it.
  void end(files::Observed& observed) const;
  /// Whether a file that the attempt began with is gone. If so, an output may be the only copy of it.
  bool has_lost_a_file() const;

 private:
  struct Watched {
    files::Dependency dependency;
    /// The file's state before the attempt. It is empty for a pattern or a missing file.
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
  /// The files that each pattern in the commands matched before the attempt.
  std::map<std::string, std::vector<FoundFile>> matches_;
};

/// The record holds only this digest, and never a variable's value.
std::uint64_t version_of_variable(const std::string& name, const std::optional<std::string>& value);

}  // namespace weft
