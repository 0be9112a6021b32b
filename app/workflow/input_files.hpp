#pragma once

#include "app/observer.hpp"
#include "base/os/files.hpp"
#include "runtime/store/run_folder.hpp"
#include "weft/formats/formats.hpp"

// These read the files that the user names. Warnings go to the observer, and any other trouble is an
// InputError.
namespace weft::app {

struct WorkflowFile {
  /// The path `-` means standard input, and the current folder. A script becomes the driver of a workflow in
  /// the current folder.
  static WorkflowFile read(const std::string& path, Observer& observer, const Variables& parameters = {});
  /// Takes `text` as the content of the file at `path`.
  static WorkflowFile parse(std::string text, const std::string& path, Observer& observer,
                            WorkflowSettings settings = {});
  /// Reads the workflow as it was when the run was submitted.
  static WorkflowFile of_run(const RunFolder& run, const std::string& path, Observer& observer);

  /// The path is absolute, and tasks run in its folder.
  os::Path path;
  std::string text;
  Workflow workflow;
  /// These make a later reading give the same workflow.
  WorkflowSettings settings;

  os::Path folder() const { return path.parent_path(); }
};

Platform load_platform(const std::string& path, Observer& observer);
Platform load_platform(std::string_view text, const std::string& path, Observer& observer);
/// Loads a platform, and refuses one that has clouds.
Platform load_nodes(const std::string& path, Observer& observer);

/// Refuses to write over the input.
void require_other_than(const std::string& input, const std::string& output);

}  // namespace weft::app
