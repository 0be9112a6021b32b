#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

// Other tools' formats, one file each; formats.cpp has the table that tells them apart. Each takes UTF-8
// text, and throws a FileError that names `source`.
namespace weft::formats {

Workflow parse_dax(std::string_view text, const std::string& source);
Workflow parse_pegasus_text(std::string_view text, const std::string& source);
Workflow parse_wfformat(std::string_view text, const std::string& source);
Workflow parse_dot(std::string_view text, const std::string& source);
/// It also reads the files that the DAG names.
Workflow parse_dagman(const std::shared_ptr<const Origin>& origin);
Platform parse_simgrid(std::string_view text, const std::string& source);

/// Whether the text is a program with a #! line. A workflow may have such a line too.
bool is_script(std::string_view text);

}  // namespace weft::formats
