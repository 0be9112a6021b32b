#include "weft/model/workflow/file.hpp"

#include <fnmatch.h>

#include "base/paths.hpp"

namespace weft {

bool DeclaredInput::covers(const std::string& file) const {
  return is_within(file, path) || (is_pattern && fnmatch(path.c_str(), file.c_str(),
                                                         FNM_PATHNAME | FNM_LEADING_DIR | FNM_PERIOD) == 0);
}

}  // namespace weft
