#include "base/os/files.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::os {
namespace {

/// Asks the file server, and so also renews the size and the times that this host has cached.
bool is_on_server(const Path& path) {
  struct statx facts{};
  return statx(AT_FDCWD, path.c_str(), AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &facts) == 0;
}

/// Makes this host forget what it has cached about the path's last name.
void forget_name(const Path& path) {
  // NFS checks a folder when it is opened, and drops its names if it has changed.
  const Fd folder(
      open((path.has_parent_path() ? path.parent_path() : ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // FUSE looks a name up again only when it is to be created. This link would cross file systems, so it fails
  // right after the look-up.
  [[maybe_unused]] const int refused = link("/proc", path.c_str());
}

}  // namespace

Fd open_file(const Path& path, int flags) {
  constexpr mode_t kAsUmaskAllows = 0666;
  Fd file(open(path.c_str(), flags | O_CLOEXEC, kAsUmaskAllows));
  if (!file.is_open() && errno == ENOENT) {
    exists_after_refresh(path);
    file = Fd(open(path.c_str(), flags | O_CLOEXEC, kAsUmaskAllows));
  }
  if (!file.is_open()) throw_errno("cannot open " + path.native());
  // Reading would stop at a size that was cached before another host added to the file.
  struct statx facts{};
  statx(file.get(), "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_SIZE | STATX_MTIME, &facts);
  return file;
}

Fd memory_file(std::string_view content) {
  Fd file(memfd_create("weft", MFD_CLOEXEC));
  if (!file.is_open()) throw_errno("cannot make a file in memory");
  write_all(file.get(), content, "a file in memory");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string read_up_to(int descriptor, std::size_t most, std::string_view name) {
  // A small limit is read in one call, and a large one in chunks.
  const std::size_t chunk = most <= (1U << 20U) ? most : 65536;
  std::string bytes;
  while (bytes.size() < most) {
    const std::size_t had = bytes.size();
    bytes.resize(had + std::min(chunk, most - had));
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, &bytes[had], bytes.size() - had));
    if (count < 0) throw_errno(fmt::format("cannot read {}", name));
    bytes.resize(had + count);
    if (count == 0) break;
  }
  // Callers may keep the contents of thousands of small files.
  if (bytes.size() < chunk / 2) bytes.shrink_to_fit();
  return bytes;
}

std::string read_from_start(const Fd& file, std::string_view name) {
  lseek(file.get(), 0, SEEK_SET);
  return read_up_to(file.get(), kToTheEnd, name);
}

std::string read_file(const Path& path, std::size_t most) {
  return read_up_to(open_file(path, O_RDONLY).get(), most, path.native());
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) throw_errno(fmt::format("cannot write {}", name));
    bytes.remove_prefix(count);
  }
}

void sync_and_close(Fd file, std::string_view name) {
  if (fdatasync(file.get()) != 0) throw_errno(fmt::format("cannot write {}", name));
  // NFS may report a failed write only now.
  if (close(file.release()) != 0) throw_errno(fmt::format("cannot write {}", name));
}

void sync_folder_of(const Path& path) {
  // Some file systems cannot sync a folder, and need not.
  const Fd folder(
      open((path.has_parent_path() ? path.parent_path() : ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open() && fsync(folder.get()) != 0 && errno != EINVAL)
    throw_errno("cannot write " + path.native());
}

void replace_file(const Path& path, std::string_view bytes) {
  const Path draft = fmt::format("{}.{}-{}", path.native(), host_name(), getpid());
  try {
    Fd file = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC);
    write_all(file.get(), bytes, path.native());
    sync_and_close(std::move(file), path.native());
    std::filesystem::rename(draft, path);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
  sync_folder_of(path);
}

bool exists_after_refresh(const Path& path) {
  // A name that is there may still lead to a file that another host has since replaced.
  std::vector<Path> doubtful{path};
  for (Path folder = path.parent_path(); folder.has_relative_path() && !is_on_server(folder);
       folder = folder.parent_path())
    doubtful.push_back(folder);
  return std::ranges::all_of(std::views::reverse(doubtful), [](const Path& step) {
    forget_name(step);
    return is_on_server(step);
  });
}

void refresh_folder(const Path& folder) {
  // Each takes a call to the file server.
  constexpr std::size_t kMostFolders = 16;
  constexpr std::size_t kMostEntries = 2000;
  if (caching_file_system(folder).empty()) return;
  std::vector<Path> folders{folder};
  std::size_t entries = 0;
  for (std::size_t next = 0; next < folders.size(); ++next) {
    is_on_server(folders[next]);
    std::error_code unreadable;
    for (std::filesystem::directory_iterator entry(folders[next], unreadable);
         entry != end(entry) && folders.size() < kMostFolders && ++entries < kMostEntries;
         entry.increment(unreadable)) {
      if (entry->is_directory(unreadable) && !entry->path().filename().native().starts_with('.'))
        folders.push_back(entry->path());
    }
  }
}

std::string_view caching_file_system(const Path& path) {
  constexpr auto kKinds = std::to_array<std::pair<std::uint32_t, std::string_view>>({{NFS_SUPER_MAGIC, "NFS"},
                                                                                     {0x65735546, "FUSE"},
                                                                                     {0xFF534D42, "SMB"},
                                                                                     {0xFE534D42, "SMB"},
                                                                                     {V9FS_MAGIC, "9P"},
                                                                                     {0x19830326, "BeeGFS"}});
  struct statfs facts{};
  statfs(path.c_str(), &facts);
  for (const auto& [number, name] : kKinds) {
    if (number == static_cast<std::uint32_t>(facts.f_type)) return name;
  }
  return {};
}

void open_standard_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    // open gives the lowest free number, which is this stream's.
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) throw_errno("cannot open /dev/null");
  }
}

void for_each_file(const Path& path, const std::function<void(const Path&, std::int64_t)>& visit) {
  constexpr int kMostEntries = 10'000;
  std::error_code unreadable;
  const std::uintmax_t own_size = std::filesystem::file_size(path, unreadable);
  if (!unreadable) return visit(path, static_cast<std::int64_t>(own_size));
  std::filesystem::recursive_directory_iterator entry(path, unreadable);
  for (int seen = 0; entry != end(entry) && seen < kMostEntries; entry.increment(unreadable), ++seen) {
    const std::uintmax_t size = entry->file_size(unreadable);
    if (!unreadable && !entry->is_symlink(unreadable)) visit(entry->path(), static_cast<std::int64_t>(size));
  }
}

std::int64_t size_on_disk(const Path& path) {
  std::int64_t total = 0;
  for_each_file(path, [&](const Path& /*file*/, std::int64_t size) { total += size; });
  return total;
}

void remove_tree(const Path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  const auto open_up = [&](const Path& any) {
    if (fs::is_directory(fs::symlink_status(any, error))) fs::permissions(any, fs::perms::owner_all, error);
  };
  open_up(path);
  for (fs::recursive_directory_iterator entry(path, error); entry != end(entry); entry.increment(error))
    open_up(*entry);
  fs::remove_all(path, error);
}

PrivateFolder::PrivateFolder(const Path& parent) {
  std::filesystem::create_directories(parent);
  std::string name = parent / "weft-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_errno("cannot make a folder in " + parent.native());
  path_ = name;
}

PrivateFolder::~PrivateFolder() { remove_tree(path_); }

}  // namespace weft::os
