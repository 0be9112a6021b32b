#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/fd.hpp"

// Everything here throws a std::system_error that names the file.
namespace weft::os {

using Path = std::filesystem::path;

inline constexpr std::size_t kToTheEnd = std::numeric_limits<std::size_t>::max();

/// `flags` as for open(2). No child process inherits it.
Fd open_file(const Path& path, int flags);
/// An unnamed file that holds `content`, positioned at its start.
Fd memory_file(std::string_view content = {});

/// Fewer than `most` bytes only at the end of the file.
std::string read_up_to(int descriptor, std::size_t most, std::string_view name);
std::string read_from_start(const Fd& file, std::string_view name);
std::string read_file(const Path& path, std::size_t most = kToTheEnd);
void write_all(int descriptor, std::string_view bytes, std::string_view name);
/// Waits for the disk.
void sync(const Fd& file, std::string_view name);

/// The same for a file that is complete.
void sync_and_close(Fd file, std::string_view name);
/// So that a power cut does not take back the file's name.
void sync_folder_of(const Path& path);
/// Readers see the old content or the new, never a part, even after a power cut.
void replace_file(const Path& path, std::string_view bytes);
/// Puts /dev/null in place of any that is closed. Else the next file to be opened would get what is printed.
void open_standard_streams();
/// NFS remembers which file a name stood for, or that there was none, until its folder is opened. It does not
/// throw.
bool exists_after_refresh(const Path& path);
/// Of a file, or of the first 10,000 entries of a folder; zero if it cannot be read. It does not throw.
std::int64_t size_on_disk(const Path& path);
/// What a shell would make of the pattern. It does not throw.
std::vector<Path> matches_of(const Path& pattern);
/// The same within a folder, whose own name is no pattern.
std::vector<Path> matches_in(const Path& folder, const std::string& pattern);
/// Those matches as the pattern spells them, each followed by a NUL.
std::string list_matches(const Path& folder, const std::string& pattern);

/// A file or a whole folder, even one that its owner made read-only. It does not throw.
void remove_tree(const Path& path);

/// A new folder that only its owner can enter, removed with all it holds.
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
