#pragma once

#include <filesystem>

#include "weft/status/scaling.hpp"

// This file lies next to an experiment's workflow. It holds what the run's journal lacks: all the sizes that
// were asked for, and the caveats.
namespace weft::client {

inline constexpr const char* kStudyFile = "weft-study.json";
/// The run folder inside a study's folder, unless the study was sent to another host.
inline constexpr const char* kStudyRunFolder = "weft-run";

std::string study_text(const Study& study);
/// Throws an InputError if the folder has no study file.
Study read_study(const std::filesystem::path& folder);

}  // namespace weft::client
