#include "agent/transfer/tree_stream.hpp"

#include <array>
#include <ranges>

#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

namespace weft::agent {

std::uint64_t checksum_after(std::uint64_t checksum, const wire::Chunk& chunk) {
  for (const wire::Chunk::Entry& entry : chunk.entries()) {
    checksum = XXH3_64bits_withSeed(entry.name().data(), entry.name().size(), checksum + entry.mode());
    checksum = XXH3_64bits_withSeed(entry.data().data(), entry.data().size(), checksum);
  }
  return checksum;
}

namespace {

os::Path inside(const os::Path& top, const std::string& name) { return name.empty() ? top : top / name; }

}  // namespace

void Packer::describe(const os::Path& path, bool is_top, wire::Chunk::Entry& entry) {
  struct stat facts{};
  if ((is_top ? stat : lstat)(path.c_str(), &facts) != 0) os::throw_errno("cannot read " + path.native());
  if (!is_top) entry.set_name(path.lexically_relative(top_));
  entry.set_mode(facts.st_mode);
  entry.set_modified_seconds(facts.st_mtim.tv_sec);
  entry.set_modified_nanoseconds(facts.st_mtim.tv_nsec);
  if (S_ISREG(facts.st_mode)) {
    path_ = path;
    file_ = os::open_file(path, O_RDONLY);
    bytes_left_ = facts.st_size;
  } else if (S_ISLNK(facts.st_mode)) {
    entry.set_data(std::filesystem::read_symlink(path));
  } else if (!S_ISDIR(facts.st_mode)) {
    throw std::runtime_error(path.native() + " is not a file, a folder or a link");
  }
}

bool Packer::begin_entry(wire::Chunk::Entry& entry) {
  if (!std::exchange(has_begun_, true)) {
    describe(top_, true, entry);
    if (S_ISDIR(entry.mode())) walk_ = std::filesystem::recursive_directory_iterator(top_);
    return true;
  }
  if (walk_ == end(walk_)) return false;
  describe(walk_->path(), false, entry);
  ++walk_;
  return true;
}

void Packer::fill(wire::Chunk& chunk) {
  constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;
  // Making a file costs about as much as writing this.
  constexpr std::size_t kEntryBytes = 2048;
  for (std::size_t used = 0; used < kChunkBytes && !chunk.is_last();) {
    wire::Chunk::Entry entry;
    if (bytes_left_ == 0 && !begin_entry(entry)) {
      chunk.set_is_last(true);
      continue;
    }
    if (const std::size_t wanted = std::min(bytes_left_, kChunkBytes - used); wanted > 0) {
      entry.set_data(os::read_up_to(file_.get(), wanted, path_.native()));
      if (entry.data().size() < wanted)
        throw std::runtime_error(path_.native() + " shrank while it was being sent");
      bytes_left_ -= wanted;
    }
    used += kEntryBytes + entry.data().size();
    *chunk.add_entries() = std::move(entry);
  }
  checksum_ = checksum_after(checksum_, chunk);
  chunk.set_checksum(checksum_);
}

void Unpacker::set_attributes(const os::Path& top, const Attributes& attributes) {
  const os::Path path = inside(top, attributes.name);
  const std::array times{timespec{.tv_nsec = UTIME_OMIT}, attributes.modified};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0 ||
      chmod(path.c_str(), attributes.mode & ALLPERMS) != 0)
    os::throw_errno("cannot write " + path.native());
}

void Unpacker::end_file() {
  if (!file_.is_open()) return;
  file_.close();
  set_attributes(draft_, file_attributes_);
}

/// Each entry but the first must lie in a folder that an earlier one made, so none can lead out through a
/// link.
void Unpacker::require_inside(const os::Path& name) {
  const std::string last = name.filename();
  const bool is_plain =
      !last.empty() && last != "." && last != ".." && name.native().find('\0') == std::string::npos;
  if (std::exchange(has_begun_, true) ? !is_plain || !folder_names_.contains(name.parent_path())
                                      : !name.empty())
    throw std::runtime_error("it names a place outside itself");
}

void Unpacker::begin_entry(const wire::Chunk::Entry& entry) {
  end_file();
  require_inside(entry.name());
  const os::Path path = inside(draft_, entry.name());
  const Attributes attributes{
      entry.name(), entry.mode(), {entry.modified_seconds(), entry.modified_nanoseconds()}};
  if (S_ISDIR(entry.mode())) {
    if (mkdir(path.c_str(), S_IRWXU) != 0) os::throw_errno("cannot write " + target_.native());
    folders_.push_back(attributes);
    folder_names_.insert(entry.name());
  } else if (S_ISLNK(entry.mode())) {
    std::filesystem::create_symlink(entry.data(), path);
  } else {
    file_ = os::open_file(path, O_WRONLY | O_CREAT | O_EXCL);
    file_attributes_ = attributes;
  }
}

void Unpacker::take(const wire::Chunk& chunk) {
  checksum_ = checksum_after(checksum_, chunk);
  if (checksum_ != chunk.checksum()) throw std::runtime_error("its checksum does not match");
  for (const wire::Chunk::Entry& entry : chunk.entries()) {
    if (entry.mode() != 0) begin_entry(entry);
    if (!file_.is_open()) continue;
    os::write_all(file_.get(), entry.data(), target_.native());
    bytes_ += std::ssize(entry.data());
  }
  if (!chunk.is_last()) return;

  end_file();
  std::filesystem::create_directories(target_.parent_path());
  os::remove_tree(target_);
  std::filesystem::rename(draft_, target_);
  for (const Attributes& folder : std::views::reverse(folders_)) set_attributes(target_, folder);
}

}  // namespace weft::agent
