#pragma once

#include "base/os/files.hpp"
#include "weft/formats/formats.hpp"

// Reads the files that the user names. Any trouble is an InputError.
namespace weft::cli {

struct WorkflowFile {
  static WorkflowFile read(const std::string& path);
  /// Takes `text` as the file at `path`, and prints its warnings.
  static WorkflowFile parse(std::string text, const std::string& path);

  /// Absolute. Tasks run in its folder.
  os::Path path;
  std::string text;
  Workflow workflow;

  os::Path folder() const { return path.parent_path(); }
};

// These print the warnings too.
Workflow load_workflow(const std::string& path);
Platform load_platform(const std::string& path);
/// The same, refusing clouds.
Platform load_nodes(const std::string& path);
Platform load_platform(std::string_view text, const std::string& path);

/// Refuses to write over the input.
void require_other_than(const std::string& input, const std::string& output);

}  // namespace weft::cli
