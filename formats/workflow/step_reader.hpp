#pragma once

#include <utility>

#include "formats/workflow/drafts.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

/// Reads one entry under `tasks` by the table of keys, with the file's defaults and set-ups. Throws a
/// FileError for its first mistake.
std::pair<Step, MemberTemplate> read_step(const YamlEntry& entry, const FileDraft& file,
                                          ScriptReader& scripts, const Origin& origin);

/// Gives the step as it is for one member, whose variables its `varying` keys use.
Step step_with_values(const Step& common, const MemberTemplate& members, const Scope& scope,
                      const Origin& origin);

}  // namespace weft::formats
