#include "weft/model/local_path.hpp"

#include <algorithm>

namespace weft {

std::optional<LocalPath> LocalPath::parse(std::string_view path) {
  if (!is_node_local(path)) return std::nullopt;
  return LocalPath(path.substr(std::min(path.size(), kLocalFolder.size() + 1)));
}

std::string LocalPath::in(std::string_view folder) const {
  return relative_.empty() ? std::string(folder) : std::string(folder) + '/' + relative_;
}

}  // namespace weft
