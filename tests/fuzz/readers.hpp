#pragma once

#include <string_view>

namespace weft::test {

/// Gives the bytes to the named reader, and what it accepts to the planner and the YAML writer. A refusal is
/// fine. Anything else that goes wrong throws or crashes.
void exercise_reader(std::string_view reader, std::string_view bytes);

}  // namespace weft::test
