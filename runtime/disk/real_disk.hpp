#pragma once

#include <functional>

#include "base/os/files.hpp"
#include "runtime/disk/disk.hpp"

namespace weft {

/// The Disk that uses the real file system.
class RealDisk : public Disk {
 public:
  /// `local_folder` is the value of $WEFT_LOCAL. `before_change` may throw a std::system_error to forbid a
  /// change.
  explicit RealDisk(
      const os::Path& workflow_folder, const os::Path& local_folder = {},
      std::function<void()> before_change = [] {})
      : folder_(workflow_folder / ""),
        local_folder_(local_folder),
        is_cached_(!os::caching_file_system(workflow_folder).empty()),
        before_change_(std::move(before_change)) {}

  std::optional<FileInfo> stat(const std::string& path) const override;
  std::vector<std::string> names_in(const std::string& folder) const override;
  std::vector<std::string> matches_of(const std::string& pattern) const override;
  std::optional<std::uint64_t> digest(const std::string& path, Extent extent) const override;
  std::optional<std::string> read(const std::string& path, std::size_t most) const override;
  std::optional<std::string> link_target(const std::string& path) const override;
  void refresh(const std::string& path) const override;

  bool move(const std::string& from, const std::string& to) override;
  void make_folder(const std::string& path) override;
  void make_link(const std::string& path, const std::string& target) override;
  bool remove(const std::string& path) override;

 private:
  std::string resolve(const std::string& path) const;
  os::Fd open_to_read(const std::string& path) const;

  /// It ends with a slash.
  std::string folder_;
  std::string local_folder_;
  bool is_cached_;
  std::function<void()> before_change_;
};

}  // namespace weft
