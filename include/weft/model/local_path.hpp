#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// A path that starts with this is on a node's own disk. Only that node knows where the folder really is.
inline constexpr std::string_view kLocalFolder = "$WEFT_LOCAL";

inline bool is_node_local(std::string_view path) {
  return path.starts_with(kLocalFolder) &&
         (path.size() == kLocalFolder.size() || path[kLocalFolder.size()] == '/');
}

/// The place of a file within $WEFT_LOCAL.
class LocalPath {
 public:
  explicit LocalPath(std::string_view relative) : relative_(relative) {}
  /// Reads a path as a workflow writes it. Returns nothing unless it is node-local.
  static std::optional<LocalPath> parse(std::string_view path);

  /// This is empty for $WEFT_LOCAL itself.
  const std::string& relative() const { return relative_; }
  /// Returns the file's path in a real folder that stands in for $WEFT_LOCAL.
  std::string in(std::string_view folder) const;
  /// Returns the path as a workflow writes it.
  std::string text() const { return in(kLocalFolder); }

 private:
  std::string relative_;
};

}  // namespace weft
