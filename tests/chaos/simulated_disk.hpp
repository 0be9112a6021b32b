#pragma once

#include <map>
#include <set>

#include "runtime/disk/disk.hpp"

namespace weft::test {

/// A file as one process wrote it, or is writing it.
struct Content {
  /// The number of the process that wrote it. Each file of the user's has a negative number of its own.
  int writer = 0;
  bool is_whole = false;
  /// The version of the user's source file that it was made from. The same version gives the same bytes.
  int source_version = 0;

  std::uint64_t digest() const {
    return (source_version * 2) + (is_whole ? 1 : 0) + (writer < 0 ? std::uint64_t(-writer) << 32U : 0) + 1;
  }
  bool operator==(const Content&) const = default;
};
using Contents = std::map<std::string, Content>;

/// The shared file system. It has no links.
class SimulatedDisk : public Disk {
 public:
  void write(const std::string& path, Content content, std::string text = {});
  std::optional<Content> content_of(const std::string& path) const;
  Contents all() const;

  std::optional<FileInfo> stat(const std::string& path) const override;
  std::vector<std::string> names_in(const std::string& folder) const override;
  std::vector<std::string> matches_of(const std::string& pattern) const override;
  std::optional<std::uint64_t> digest(const std::string& path, Extent extent) const override;
  std::optional<std::string> read(const std::string& path, std::size_t most) const override;
  std::optional<std::string> link_target(const std::string& /*path*/) const override { return std::nullopt; }
  bool move(const std::string& from, const std::string& to) override;
  void make_folder(const std::string& path) override;
  void make_link(const std::string& path, const std::string& target) override;
  bool remove(const std::string& path) override;

 private:
  struct Entry {
    FileInfo info;
    Content content;
    std::string text;
  };

  /// The paths are sorted.
  std::vector<std::string> paths_under(const std::string& folder) const;

  std::map<std::string, Entry> entries_;
  std::int64_t clock_ = 0;
};

}  // namespace weft::test
