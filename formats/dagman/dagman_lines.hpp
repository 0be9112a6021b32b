#pragma once

#include <span>

#include "formats/dagman/dagman_node.hpp"

// The lines of a DAGMan file that say something of one node. Mistakes are InputErrors.
namespace weft {

using DagWords = std::span<const std::string>;

struct NodeLine {
  std::string_view keyword;
  /// For messages.
  std::string_view form;
  /// `rest` follows the node's name. False if it does not have the form.
  bool (*apply)(DagWords rest, DagNode& node);
};

/// By its keyword in lower case, which for a script is "script pre" or "script post". Null if there is none.
const NodeLine* find_node_line(std::string_view keyword);

}  // namespace weft
