#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <variant>

#include "formats/dagman/submit_file.hpp"
#include "formats/workflow/batch_script.hpp"

namespace weft::formats {

/// One node of a DAGMan file, with all that its lines say of it.
struct DagNode {
  std::string name;
  /// Its line in the outermost file.
  int line = 0;
  /// The file is relative to `dir`, which is relative to the workflow's folder.
  std::filesystem::path file;
  std::filesystem::path dir;
  bool is_subdag = false;
  bool is_noop = false;
  bool is_done = false;
  int retries = 0;
  Rules rules;
  Variables variables;
  /// A program and its arguments.
  std::vector<std::string> pre;
  std::vector<std::string> post;
  std::optional<int> pre_skip;
};

/// Makes a task of each node, reading each node's file once.
class DagTasks {
 public:
  /// The workflow must have its graph, and outlive this.
  DagTasks(Workflow& workflow, std::filesystem::path folder)
      : workflow_(&workflow), folder_(std::move(folder)) {}

  /// The nodes must be in the order of the graph's vertices.
  void add(const std::vector<DagNode>& nodes);

 private:
  struct NodeFile {
    FileId id{};
    /// It is empty if the file does not exist.
    std::variant<std::monostate, BatchScript, SubmitFile> content;
  };

  const NodeFile& file_of(const DagNode& node);
  void warn_if_missing(const DagNode& node, const std::filesystem::path& file);
  /// Also sets the step's needs.
  std::string job_command(const std::vector<DagNode>& nodes, TaskId id, Step& step, Task& task);

  Workflow* workflow_;
  std::filesystem::path folder_;
  std::map<std::string, NodeFile> files_;
  std::set<std::string> looked_for_;
};

}  // namespace weft::formats
