#pragma once

#include <vector>

#include "base/os/files.hpp"
#include "client/ssh/channel.hpp"

// Transfers files in either direction. A file arrives under a hidden name that depends on its version, so an
// interrupted transfer continues where it stopped. It gets its real name only once it is complete and on
// disk.
namespace weft::client {

/// Identifies one version of a file, or an empty folder.
struct FileStamp {
  /// The path relative to the job's folder, which is the same on both sides.
  std::string name;
  std::uint64_t size = 0;
  std::int64_t modified_nanoseconds = 0;
  std::uint32_t mode = 0;

  /// It follows links, and throws a std::system_error on failure.
  static FileStamp of(const os::Path& file, const std::string& name);
  bool is_version(const FileStamp& other) const {
    return size == other.size && modified_nanoseconds == other.modified_nanoseconds;
  }
};

struct WantedFile {
  FileStamp stamp;
  /// How many bytes the receiver has from an earlier try.
  std::uint64_t offset = 0;
};

/// Whether the name stays inside the folder that it is relative to.
bool stays_inside(const os::Path& name);

/// Gives the offered files that the folder lacks. Throws for a name that leads outside the folder.
std::vector<WantedFile> wanted_in(const os::Path& folder, const std::vector<FileStamp>& offered);

void send_files(const Channel& channel, const std::vector<WantedFile>& files,
                const std::function<os::Path(const std::string& name)>& path_of);

/// Is called before a file would take the place of one that exists, and gives the path that it gets.
using Replace = std::function<os::Path(const os::Path&, const FileStamp&)>;

/// If a file cannot be read or written, it still receives all the others before it throws.
void receive_files(
    const Channel& channel, const std::vector<WantedFile>& files, const os::Path& folder,
    const std::function<void(const FileStamp&)>& on_arrival = [](const FileStamp&) {},
    const Replace& replace = [](const os::Path& path, const FileStamp&) { return path; });

}  // namespace weft::client
