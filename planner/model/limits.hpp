#pragma once

#include <cstddef>

/// Input past these is refused before it is expanded. docs/workflow.md lists them.
namespace weft::limits {

inline constexpr std::size_t kTasks = 2'000'000;
inline constexpr std::size_t kEdges = 20'000'000;
inline constexpr std::size_t kPaths = 20'000'000;
inline constexpr std::size_t kNodes = 4096;
inline constexpr std::size_t kFileBytes = std::size_t{512} << 20U;
inline constexpr std::size_t kYamlDepth = 32;
inline constexpr std::size_t kYamlAliasValues = 50'000'000;
inline constexpr std::size_t kPathBytes = 4096;
/// Linux refuses to start a program with a longer argument or variable.
inline constexpr std::size_t kArgumentBytes = 131'000;
inline constexpr int kCores = 65'535;
inline constexpr int kRetries = 1000;

}  // namespace weft::limits
