#pragma once

#include <string_view>

// A task that is a job of its own has no connection. Its order is a file, and it answers with others that
// have these extensions instead. It stops if its order is removed.
namespace weft::wire {

inline constexpr std::string_view kOrderExtension = ".order";
/// Holds the node's name.
inline constexpr std::string_view kBeganExtension = ".began";
inline constexpr std::string_view kEndedExtension = ".ended";

}  // namespace weft::wire
