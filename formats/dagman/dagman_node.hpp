#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/limits.hpp"
#include "formats/dagman/submit_file.hpp"
#include "formats/workflow/origin.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A PRE or POST script.
struct NodeScript {
  /// A program and its arguments. It is empty if the node has no such script.
  std::vector<std::string> words;
  /// After this exit status, it runs again when `defer_seconds` have passed.
  std::optional<int> defer_status;
  int defer_seconds = 0;
  /// These streams are added to the file: stdout, stderr or all.
  std::string debug_file;
  std::string debug_streams;

  bool exists() const { return !words.empty(); }
};

/// One node of a DAGMan file, with all that its lines say of it.
struct DagNode {
  std::string name;
  /// Its line in the outermost file.
  int line = 0;
  /// The file is relative to `dir`, which is relative to the workflow's folder.
  std::filesystem::path file;
  std::filesystem::path dir;
  /// This takes the place of the file if the DAG itself has the submit description.
  std::shared_ptr<const SubmitFile> description;
  bool is_subdag = false;
  /// A retry must run this sub-DAG again as a whole, and cannot be left to its nodes.
  bool is_retried_whole = false;
  bool is_noop = false;
  bool is_done = false;
  int retries = 0;
  /// The retries that its sub-DAG has left to it. Each starts its own anew.
  int outer_retries = 0;
  Rules rules;
  /// A submit file's own values replace the first of these, and the second replace the file's.
  Variables prepended;
  Variables appended;
  NodeScript pre;
  NodeScript post;
  std::optional<int> pre_skip;

  bool has_script() const { return pre.exists() || post.exists(); }
  int all_retries() const { return std::min(((retries + 1) * (outer_retries + 1)) - 1, limits::kRetries); }
};

/// The nodes of a DAGMan file and of its splices. They are the vertices of the graph, in order.
struct Dag {
  std::vector<DagNode> nodes;
  Graph graph;
  /// The variables of its ENV SET lines.
  Variables env;
  /// The totals for the `concurrency_limits` of its jobs.
  ResourceLimits concurrency_limits;
};

}  // namespace weft::formats
