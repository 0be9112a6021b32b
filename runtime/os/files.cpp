#include "weft/os/files.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "weft/os/host.hpp"

namespace weft::os {

Fd open_file(const Path& path, int flags) {
  constexpr mode_t kAsUmaskAllows = 0666;
  Fd file(open(path.c_str(), flags | O_CLOEXEC, kAsUmaskAllows));
  if (!file.is_open()) throw_errno("cannot open " + path.native());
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
  constexpr std::size_t kChunk = 65536;
  std::string bytes;
  while (bytes.size() < most) {
    const std::size_t had = bytes.size();
    bytes.resize(had + std::min(kChunk, most - had));
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, &bytes[had], bytes.size() - had));
    if (count < 0) throw_errno(fmt::format("cannot read {}", name));
    bytes.resize(had + count);
    if (count == 0) break;
  }
  return bytes;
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

void replace_file(const Path& path, std::string_view bytes) {
  const Path draft = fmt::format("{}.{}-{}", path.native(), host_name(), getpid());
  write_all(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC).get(), bytes, path.native());
  std::filesystem::rename(draft, path);
}

PrivateFolder::PrivateFolder(const Path& parent) {
  std::filesystem::create_directories(parent);
  std::string name = parent / "weft-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_errno("cannot make a folder in " + parent.native());
  path_ = name;
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft::os
