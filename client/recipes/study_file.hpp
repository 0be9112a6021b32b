#pragma once

#include <filesystem>

#include "weft/status/scaling.hpp"

// Beside an experiment's workflow, what its run cannot tell: the sizes that did not fit, and what was odd.
namespace weft::client {

inline constexpr const char* kStudyFile = "weft-study.json";
/// In a study's folder, unless it was sent to another host.
inline constexpr const char* kStudyRunFolder = "weft-run";

std::string study_text(const Study& study);
/// Throws an InputError if the folder has none.
Study read_study(const std::filesystem::path& folder);

}  // namespace weft::client
