#pragma once

#include <filesystem>

#include "formats/dagman/macros.hpp"
#include "weft/model/resources.hpp"

namespace weft::formats {

/// One job of a submit description.
struct SubmitJob {
  /// `folder` is the node's. With `notes_signal`, a signal that ends the program is written to the file
  /// $weft_signal. Throws an InputError.
  SubmitJob(const Macros& macros, const std::filesystem::path& folder, bool notes_signal);

  /// Text for bash, which ends by replacing the shell. It needs the node's folder in $weft_dir.
  std::string command;
  std::string executable;
  Resources needs;
};

/// The start of a command that runs a program through `weft dag-job`. app/dag_job/dag_job.hpp has its words.
inline constexpr std::string_view kDagJob = R"("$WEFT_PROGRAM" dag-job --)";
inline constexpr std::string_view kSignalWords = R"( signal "$weft_signal")";

/// Whether the file is there and has its execute permission.
bool is_executable(const std::filesystem::path& file);

}  // namespace weft::formats
