#pragma once

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// Gives tasks their inputs, and makes them wait for the tasks that write those. All outputs must be known
/// first.
class InputLinker {
 public:
  explicit InputLinker(BuildContext& context) : context_(&context), workflow_(context.workflow) {}

  /// Throws a FileError for a mistake.
  void add_inputs(TaskId task);

 private:
  void add_input(TaskId task, const YamlValue& typed);
  /// `pattern` is empty unless the input has wildcards.
  void add_input(TaskId task, const YamlValue& typed, const std::string& path, const std::string& pattern);
  /// Returns false if no other task writes the path.
  bool link_to_outputs(TaskId task, const std::string& path, const std::string& pattern);
  /// Adds an input that no task of this file writes.
  void add_external_input(TaskId task, const std::string& path, bool is_pattern, int line);
  /// Makes the task wait for the writers of the globs, tables or sub-workflow that it will read.
  void link_sources(TaskId task, const DeferredExpansion& expansion);
  /// Handles an input that differs between members that are not known yet.
  void await_writers(TaskId sweep_task, const YamlValue& typed);
  void await_writers(TaskId sweep_task, const YamlValue& typed, const std::string& pattern);

  BuildContext* context_;
  Workflow* workflow_;
  /// The current task's inputs that other tasks write.
  std::vector<DeclaredInput> written_inputs_;
};

}  // namespace weft::formats
