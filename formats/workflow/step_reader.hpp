#pragma once

#include <utility>

#include "formats/workflow/drafts.hpp"

namespace weft::formats {

/// Reads one entry under `tasks` by the table of keys, with the file's defaults and set-ups. Throws a
/// FileError for its first mistake.
std::pair<Step, MemberTemplate> read_step(const YamlEntry& entry, const FileDraft& file,
                                          ScriptReader& scripts);

}  // namespace weft::formats
