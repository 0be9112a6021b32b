#pragma once

#include <vector>

#include "base/os/files.hpp"
#include "client/ssh/channel.hpp"

// Files travel in the same way in both directions. One arrives under a hidden name that belongs to its
// version, so a cut transfer goes on where it was, and gets its own name only when it is whole and on the
// disk.
namespace weft::client {

/// One version of a file, or an empty folder.
struct FileStamp {
  /// Relative, on both sides.
  std::string name;
  std::uint64_t size = 0;
  std::int64_t modified_nanoseconds = 0;
  std::uint32_t mode = 0;

  /// Follows links. Throws a std::system_error.
  static FileStamp of(const os::Path& file, const std::string& name);
  bool is_version(const FileStamp& other) const {
    return size == other.size && modified_nanoseconds == other.modified_nanoseconds;
  }
};

struct WantedFile {
  FileStamp stamp;
  /// What the receiver has from an earlier try.
  std::uint64_t offset = 0;
};

/// Whether the name stays inside the folder that it is relative to.
bool stays_inside(const os::Path& name);

/// Those that the folder lacks. Throws for a name that would leave it.
std::vector<WantedFile> wanted_in(const os::Path& folder, const std::vector<FileStamp>& offered);

void send_files(const Channel& channel, const std::vector<WantedFile>& files,
                const std::function<os::Path(const std::string& name)>& path_of);

/// Takes all that is sent, and only then throws if some file could not be read or written.
void receive_files(
    const Channel& channel, const std::vector<WantedFile>& files, const os::Path& folder,
    const std::function<void(const FileStamp&)>& on_arrival = [](const FileStamp&) {});

}  // namespace weft::client
