#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::slurm {

/// How a job that can start now asks for its planned nodes. Another job may yet take one of them first, so it
/// names only the nodes that it cannot get by excluding the worse ones.
struct Pin {
  /// The job may have more nodes than these.
  std::vector<std::string> named;
  std::vector<std::string> excluded;
  /// Says what to do if the job must wait for a named node after all. It is empty if none of them has an
  /// equal. Else it is `kAnyNodes`, or a host list for each kind of node within which the names may change.
  std::vector<std::string> fallback;

  /// The workflow can run on any nodes that the job does not exclude.
  static constexpr std::string_view kAnyNodes = "*";
  /// A line of the batch script starts with this, and goes on with the words of `fallback`.
  static constexpr std::string_view kFallbackLine = "# Nodes that may replace the pinned ones: ";
};

}  // namespace weft::slurm
