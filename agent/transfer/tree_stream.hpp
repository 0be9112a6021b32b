// Sends a file or a folder as a stream of chunks, with its modes, times and inner links. Any failure is
// thrown.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "base/os/files.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Returns a stream's checksum, given the one from before this chunk.
std::uint64_t checksum_after(std::uint64_t checksum, const wire::Chunk& chunk);

class Packer {
 public:
  /// If `top` is a link, what it points to travels.
  explicit Packer(os::Path top) : top_(std::move(top)) {}

  void fill(wire::Chunk& chunk);

 private:
  /// Returns false if there are no more entries.
  bool begin_entry(wire::Chunk::Entry& entry);
  void describe(const os::Path& path, bool is_top, wire::Chunk::Entry& entry);

  os::Path top_;
  bool has_begun_ = false;
  std::filesystem::recursive_directory_iterator walk_;
  os::Path path_;
  os::Fd file_;
  std::size_t bytes_left_ = 0;
  std::uint64_t checksum_ = 0;
};

class Unpacker {
 public:
  /// It builds the file or folder at `draft`, which must be on the target's file system.
  Unpacker(os::Path draft, os::Path target) : draft_(std::move(draft)), target_(std::move(target)) {}
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker() { os::remove_tree(draft_); }

  /// With the last chunk, the file or folder appears at its target, whole.
  void take(const wire::Chunk& chunk);
  std::int64_t bytes() const { return bytes_; }

 private:
  struct Attributes {
    std::string name;
    mode_t mode = 0;
    timespec modified{};
  };

  void require_inside(const os::Path& name);
  void begin_entry(const wire::Chunk::Entry& entry);
  void end_file();
  static void set_attributes(const os::Path& top, const Attributes& attributes);

  os::Path draft_;
  os::Path target_;
  os::Fd file_;
  Attributes file_attributes_;
  /// Folders get their attributes last, as filling one changes its time and needs permission to write.
  std::vector<Attributes> folders_;
  std::set<std::string> folder_names_;
  bool has_begun_ = false;
  std::uint64_t checksum_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace weft::agent
