#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// What a path leads to, with symbolic links followed.
struct FileInfo {
  /// A device, a pipe or a link that leads nowhere is `other`.
  enum class Kind : std::uint8_t { file, folder, other };

  Kind kind = Kind::file;
  bool is_link = false;
  bool is_executable = false;
  std::int64_t size = 0;
  /// The modification time, in nanoseconds since 1970.
  std::int64_t modified = 0;
  /// The inode's change time, mixed with its number. It is zero if a further write might leave it the same.
  std::int64_t changed = 0;
  std::uint64_t inode = 0;

  bool is_file() const { return kind == Kind::file; }
  bool is_folder() const { return kind == Kind::folder; }
  bool is_unwritten_since(const FileInfo& before) const {
    return kind == before.kind && (!is_file() || (size == before.size && modified == before.modified));
  }
};

/// Gives access to a workflow's files by the paths that the workflow uses. The fault simulation has an
/// implementation in memory. It is thread-safe.
class Disk {
 public:
  enum class Extent : std::uint8_t { whole, ends };
  /// How many bytes `Extent::ends` reads from each end of a file.
  static constexpr std::int64_t kEndBytes = 64 << 10;

  Disk() = default;
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  virtual ~Disk() = default;

  // These treat a file that cannot be read as absent.
  virtual std::optional<FileInfo> stat(const std::string& path) const = 0;
  /// The names are sorted.
  virtual std::vector<std::string> names_in(const std::string& folder) const = 0;
  /// Expands the pattern as a shell would.
  virtual std::vector<std::string> matches_of(const std::string& pattern) const = 0;
  virtual std::optional<std::uint64_t> digest(const std::string& path, Extent extent) const = 0;
  virtual std::optional<std::string> read(const std::string& path, std::size_t most) const = 0;
  virtual std::optional<std::string> link_target(const std::string& path) const = 0;
  /// Makes a network file system forget what it has cached of the folder that holds the path.
  virtual void refresh(const std::string& /*path*/) const {}

  // These throw a std::system_error on failure, and make any folders that they need.
  /// Gives false if `to` is on another file system.
  virtual bool move(const std::string& from, const std::string& to) = 0;
  virtual void make_folder(const std::string& path) = 0;
  virtual void make_link(const std::string& path, const std::string& target) = 0;
  /// Removes a file, a link or an empty folder. Gives false if it could not.
  virtual bool remove(const std::string& path) = 0;
};

}  // namespace weft
