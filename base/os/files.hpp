#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/fd.hpp"

// Unless it says otherwise, each function here throws a std::system_error that names the file.
namespace weft::os {

using Path = std::filesystem::path;

inline constexpr std::size_t kToTheEnd = std::numeric_limits<std::size_t>::max();

/// `flags` are those of open(2). Child processes do not inherit the descriptor. On a shared file system it
/// opens the file as it is now, whatever this host has cached.
Fd open_file(const Path& path, int flags);
/// Makes an unnamed file that holds `content`, positioned at its start.
Fd memory_file(std::string_view content = {});

/// It gives fewer than `most` bytes only at the end of the file.
std::string read_up_to(int descriptor, std::size_t most, std::string_view name);
std::string read_from_start(const Fd& file, std::string_view name);
std::string read_file(const Path& path, std::size_t most = kToTheEnd);
void write_all(int descriptor, std::string_view bytes, std::string_view name);
/// Waits until the file's data is on disk, and closes it.
void sync_and_close(Fd file, std::string_view name);
/// Syncs the file's folder, so that the file's name survives a power cut.
void sync_folder_of(const Path& path);
/// Replaces the file atomically. Readers see the old content or the new, never a part, even after a power
/// cut.
void replace_file(const Path& path, std::string_view bytes);
/// Opens /dev/null for any standard stream that is closed. Otherwise the next file to be opened would take
/// its number and receive what is printed.
void open_standard_streams();
/// Whether the path exists, whatever this host has cached of a shared file system. Other processes on this
/// host then see the same. It does not throw.
bool exists_after_refresh(const Path& path);
/// Makes this host see what others have made in the folder, and in the first few folders below it. It does
/// not throw.
void refresh_folder(const Path& folder);
/// Names the path's file system if that may hide other hosts' changes for a while, and is empty otherwise. It
/// does not throw.
std::string_view caching_file_system(const Path& path);
/// Gives the size of a file, or of a folder's first 10,000 entries, or zero if it cannot be read. It does not
/// throw.
std::int64_t size_on_disk(const Path& path);
/// Gives the path and the size of each file that `size_on_disk` counts.
void for_each_file(const Path& path, const std::function<void(const Path&, std::int64_t)>& visit);

/// Removes a file or a whole folder, even one that its owner made read-only. It does not throw.
void remove_tree(const Path& path);

/// A new folder that only its owner can enter. The destructor removes it with all its contents.
class PrivateFolder {
 public:
  explicit PrivateFolder(const Path& parent);
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace weft::os
