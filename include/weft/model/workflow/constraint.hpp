#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The features that a node must have, in the plain forms of sbatch's --constraint.
struct Constraint {
  /// Reads `a`, `a&b` or `a,b` (all of them) or `a|b` (any). Throws an InputError for brackets, counts, or a
  /// mix.
  static Constraint parse(std::string_view text);

  bool admits(const std::vector<std::string>& node_features) const;
  bool operator==(const Constraint&) const = default;

  /// An empty list admits every node.
  std::vector<std::string> features;
  bool any_will_do = false;
  /// If this is not empty, the node must also have the `partition_feature` of one of them.
  std::vector<std::string> partitions;
};

inline std::string partition_feature(const std::string& partition) { return "partition=" + partition; }

std::string to_text(const Constraint& constraint);

}  // namespace weft
