#pragma once

#include <unordered_map>

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// Gives tasks their outputs and updates, and checks that no file has two writers. Each method throws a
/// FileError for a mistake, and must have run on all tasks before the next one starts.
class OutputLinker {
 public:
  explicit OutputLinker(BuildContext& context) : context_(&context), workflow_(context.workflow) {}

  void add_outputs(TaskId task);
  void add_updates(TaskId task);
  /// Finds the writers that the paths alone do not show: those of a folder, and those behind a symbolic link.
  void require_sole_writer(TaskId task);

 private:
  std::vector<std::string> paths_to_write(TaskId task, const YamlValue& typed) const;
  void add_output(TaskId task, const MemberTemplate::Output& output, const std::string& path);
  void add_update(TaskId task, const MemberTemplate::Output& update, const std::string& path);
  /// Handles a path that has a writer already. If that is another task, this one gets a file of its own,
  /// because the two may be on different branches.
  FileId add_duplicate_output(TaskId task, FileId first, const YamlValue& typed);
  void require_own_folders(TaskId task) const;
  void require_one_name(TaskId task);

  BuildContext* context_;
  Workflow* workflow_;
  /// The outputs that are spelled through a symbolic link, by their real paths.
  std::unordered_map<std::string, FileId> linked_outputs_;
};

}  // namespace weft::formats
