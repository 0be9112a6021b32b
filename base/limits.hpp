#pragma once

#include <cstddef>
#include <string>

/// Input beyond these limits is refused before it is expanded. docs/workflow.md lists them.
namespace weft::limits {

inline constexpr std::size_t kTasks = 2'000'000;
inline constexpr std::size_t kEdges = 20'000'000;
inline constexpr std::size_t kPaths = 20'000'000;
inline constexpr std::size_t kNodes = 4096;
/// The most nodes in a list that Slurm prints or is given, such as a partition's.
inline constexpr std::size_t kNodesOfCluster = 1'000'000;
inline constexpr std::size_t kFileBytes = std::size_t{512} << 20U;
/// The most bytes that a workflow's names, variables and paths may have once its sweeps are expanded.
inline constexpr std::size_t kTextBytes = std::size_t{1} << 30U;
/// The most paths that the braces of one path may stand for.
inline constexpr std::size_t kAlternatives = 10'000;
inline constexpr std::size_t kPathsFromBraces = 2'000'000;
inline constexpr std::size_t kNesting = 32;
/// The most values in a YAML or JSON file. What its aliases expand to has the same limit.
inline constexpr std::size_t kValues = 50'000'000;
/// The most edges that `{...} -> {...}` may add to those that a DOT file of its size could list.
inline constexpr std::size_t kDotGroupEdges = 250'000;
/// The most lines that SPLICE and INCLUDE may add to a DAGMan file.
inline constexpr std::size_t kSplicedLines = 1'000'000;
/// The longest name of a task in another tool's format.
inline constexpr std::size_t kNameBytes = 500;
inline constexpr std::size_t kPathBytes = 4096;
/// Linux refuses to start a program with a longer argument or variable.
inline constexpr std::size_t kArgumentBytes = 131'000;
/// Graphviz takes minutes to lay out more boxes and arrows.
inline constexpr std::size_t kSvgShapes = 10'000;
/// On a platform with clouds, these limit the dependencies, and the number of tasks times machine types.
inline constexpr std::size_t kRentalEdges = 2'000'000;
inline constexpr std::size_t kRentalQuotes = 10'000'000;
inline constexpr int kCores = 65'535;
inline constexpr int kRetries = 1000;
inline constexpr int kIterations = 1'000'000;
/// How deeply sub-workflows may be nested.
inline constexpr int kDepth = 16;
/// The most bytes of a sub-workflow, a table or a glob's matches that are read during a run.
inline constexpr std::size_t kExpansionInputBytes = std::size_t{64} << 20U;
/// The most bytes of a captured job's script, arguments, variables and indices together.
inline constexpr std::size_t kCallBytes = std::size_t{32} << 20U;
inline constexpr double kLongestSeconds = 3650.0 * 86'400;
inline constexpr double kLargestSize = 1e17;

inline std::string past_tasks() { return "past the limit of " + std::to_string(kTasks) + " tasks"; }
inline std::string past_edges() { return "past the limit of " + std::to_string(kEdges) + " dependencies"; }

inline std::string past_text() { return "past the limit of 1 GiB of names, variables and paths"; }

}  // namespace weft::limits
