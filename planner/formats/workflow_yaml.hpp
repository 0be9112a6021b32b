#pragma once

#include <filesystem>
#include <string_view>

#include "weft/formats/variables.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Throws a FileError with the file's mistakes. `source` names it in messages, and `folder` is the absolute
/// path that its paths are relative to.
Workflow parse_workflow_yaml(std::string_view bytes, const std::string& source,
                             const std::filesystem::path& folder, const Environment& environment);

}  // namespace weft
