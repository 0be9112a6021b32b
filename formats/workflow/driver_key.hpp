// The task key `driver`.
#pragma once

#include "formats/workflow/drafts.hpp"

namespace weft::formats {

void read_driver(const YamlValue& value, TaskDraft& task);

/// Whether a task that has `driver` may have this key too.
bool goes_with_driver(std::string_view key);

}  // namespace weft::formats
