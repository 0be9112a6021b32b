#pragma once

#include <map>
#include <set>

#include "formats/batch/batch_script.hpp"
#include "formats/dagman/dagman_node.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// Reads the batch scripts and submit files that a DAG's nodes name, each once.
class NodeFiles {
 public:
  struct Content {
    /// This is empty for a description in the DAG itself.
    std::optional<FileId> id;
    std::string path;
    /// Both are empty if the file does not exist.
    std::shared_ptr<const SubmitFile> submit;
    std::optional<std::string> script;
  };

  /// Both must outlive it. The files and their warnings are added to the workflow.
  NodeFiles(Workflow& workflow, const Origin& origin) : workflow_(&workflow), origin_(&origin) {}

  const Content& of(const DagNode& node);
  /// Reads the script with these values for its `$(name)`.
  const BatchScript& script_of(const Content& content, Variables macros);
  /// A missing file is only a warning, because an earlier node may yet write it.
  void warn_if_missing(const DagNode& node, const std::filesystem::path& file);

 private:
  Workflow* workflow_;
  const Origin* origin_;
  std::map<std::string, Content> files_;
  std::map<const SubmitFile*, Content> descriptions_;
  std::map<std::pair<std::string, Variables>, BatchScript> scripts_;
  std::set<std::string> looked_for_;
  std::set<std::string> with_warnings_given_;
};

}  // namespace weft::formats
