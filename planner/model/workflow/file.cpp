#include "weft/model/workflow/file.hpp"

#include "base/paths.hpp"
#include "base/pattern.hpp"

namespace weft {

bool DeclaredInput::covers(const std::string& file) const {
  return is_within(file, path) || (is_pattern && matches_pattern(path, file, {.takes_contents = true}));
}

}  // namespace weft
