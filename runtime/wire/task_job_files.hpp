#pragma once

#include <optional>
#include <string_view>

#include "runtime/wire/messages.pb.h"

// A task that runs as a Slurm job of its own has no connection to the coordinator. It reads its order from a
// file, and answers in files of the same name with other extensions. It stops if its order is removed.
namespace weft::wire {

/// The file holds a TaskJob.
inline constexpr std::string_view kOrderExtension = ".order";
/// The file holds the node's name.
inline constexpr std::string_view kBeganExtension = ".began";
/// The file holds an AttemptReport.
inline constexpr std::string_view kEndedExtension = ".ended";

/// Returns nothing unless the bytes are a report with an end time and a known outcome.
std::optional<AttemptReport> parse_ended_file(const std::string& bytes);

}  // namespace weft::wire
