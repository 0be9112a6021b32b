#pragma once

#include <span>

#include "formats/dagman/dagman_node.hpp"

// The lines of a DAGMan file that describe one node. A mistake throws an InputError.
namespace weft::formats {

using DagWords = std::span<const std::string>;

struct NodeLine {
  std::string_view keyword;
  /// How the line is written, for messages.
  std::string_view form;
  /// `rest` holds the words after the node's name. Returns false if they do not have the form.
  bool (*apply)(DagWords rest, DagNode& node);
};

/// The keyword is in lower case; a script's is "script pre" or "script post". Returns null for any other
/// line.
const NodeLine* find_node_line(std::string_view keyword);

/// Takes `DEFER status seconds` and `DEBUG file streams`.
void set_script_options(DagWords options, NodeScript& script);

}  // namespace weft::formats
