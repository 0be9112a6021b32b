#include "base/paths.hpp"

namespace weft {

std::string normal_path(const std::filesystem::path& folder, const std::string& path) {
  // Nearly every path is already normal, and std::filesystem is too slow for millions of them.
  const bool is_plain = !path.starts_with('/') && !path.ends_with('/') && !path.ends_with('.') &&
                        path.find("./") == std::string::npos && path.find("//") == std::string::npos;
  if (is_plain) return path;
  std::string normal = (folder / path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  if (normal == folder.native()) return ".";
  const std::string inside = folder / "";
  return normal.starts_with(inside) ? normal.substr(inside.size()) : normal;
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder == ".") return !path.starts_with('/') && !path.starts_with('$');
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos || path == "/") return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string path_in(std::string_view folder, std::string_view name) {
  if (folder.empty() || folder == "." || name.starts_with('/')) return std::string(name);
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

}  // namespace weft
