#include "client/ssh/transfer.hpp"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace weft::client {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kNanosecondsASecond = 1'000'000'000;
// A file's chunks end with an empty frame. The next frame is its status: one of these, or an error message.
constexpr std::string_view kWhole = "whole";
constexpr std::string_view kChanged = "changed";

os::Path part_of(const os::Path& folder, const FileStamp& stamp) {
  const std::string version = fmt::format("{} {} {}", stamp.name, stamp.size, stamp.modified_nanoseconds);
  return (folder / stamp.name).parent_path() /
         fmt::format(".weft-part-{:x}", std::hash<std::string>{}(version));
}

std::string send_chunks(const Channel& channel, const WantedFile& file, const os::Path& path) try {
  constexpr std::uint64_t kChunk = 1U << 18U;
  if (S_ISDIR(file.stamp.mode)) return std::string(kWhole);
  const os::Fd source = os::open_file(path, O_RDONLY);
  lseek(source.get(), static_cast<off_t>(file.offset), SEEK_SET);
  for (std::uint64_t sent = file.offset; sent < file.stamp.size;) {
    const std::string chunk =
        os::read_up_to(source.get(), std::min(kChunk, file.stamp.size - sent), path.native());
    if (chunk.empty()) return std::string(kChanged);
    channel.send(chunk);
    sent += chunk.size();
  }
  return std::string(FileStamp::of(path, {}).is_version(file.stamp) ? kWhole : kChanged);
} catch (const std::system_error& failure) {
  return failure.code() == std::errc::no_such_file_or_directory ? std::string(kChanged) : failure.what();
}

/// Receives one file's frames. They must all be consumed even if the file cannot be written.
class IncomingFile {
 public:
  explicit IncomingFile(const Channel& channel) : channel_(channel) {}

  std::string next_chunk() {
    std::string chunk = status_.empty() ? channel_.receive() : "";
    if (chunk.empty() && status_.empty()) status_ = channel_.receive();
    return chunk;
  }

  const std::string& read_status() {
    while (status_.empty()) next_chunk();
    return status_;
  }

 private:
  Channel channel_;
  std::string status_;
};

void store(IncomingFile& incoming, const WantedFile& file, const os::Path& folder, const Replace& replace) {
  const FileStamp& stamp = file.stamp;
  const os::Path path = folder / stamp.name;
  fs::create_directories(S_ISDIR(stamp.mode) ? path : path.parent_path());
  if (S_ISDIR(stamp.mode)) return;
  if (fs::is_directory(path))
    throw std::runtime_error("cannot write " + path.native() + ": a folder has that name");
  const os::Path part = part_of(folder, stamp);
  os::Fd draft = os::open_file(part, O_WRONLY | O_CREAT);
  fchmod(draft.get(), (stamp.mode & ACCESSPERMS) | S_IWUSR);
  // O_APPEND would be wrong: a receiver whose connection was cut may still be writing the same bytes.
  lseek(draft.get(), static_cast<off_t>(file.offset), SEEK_SET);
  const bool has_start = fs::file_size(part) >= file.offset;
  for (std::string chunk; !(chunk = incoming.next_chunk()).empty();)
    os::write_all(draft.get(), chunk, path.native());
  if (incoming.read_status() != kWhole || !has_start) {
    fs::remove(part);
    if (incoming.read_status() == kChanged || !has_start)
      throw Interruption(stamp.name + " changed on its way");
    throw std::runtime_error(incoming.read_status());
  }
  const timespec modified{stamp.modified_nanoseconds / kNanosecondsASecond,
                          stamp.modified_nanoseconds % kNanosecondsASecond};
  futimens(draft.get(), std::array{modified, modified}.data());
  os::sync_and_close(std::move(draft), path.native());
  fs::rename(part, fs::exists(path) ? replace(path, stamp) : path);
}

}  // namespace

FileStamp FileStamp::of(const os::Path& file, const std::string& name) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) os::throw_errno("cannot read " + file.native());
  if (S_ISDIR(facts.st_mode)) return {.name = name, .mode = facts.st_mode};
  return {name, static_cast<std::uint64_t>(facts.st_size),
          (facts.st_mtim.tv_sec * kNanosecondsASecond) + facts.st_mtim.tv_nsec, facts.st_mode};
}

bool stays_inside(const os::Path& name) {
  return !name.empty() && name.is_relative() && std::count(name.begin(), name.end(), "..") == 0 &&
         name.native().find('\0') == std::string::npos;
}

std::vector<WantedFile> wanted_in(const os::Path& folder, const std::vector<FileStamp>& offered) {
  std::vector<WantedFile> wanted;
  for (const FileStamp& stamp : offered) {
    if (!stays_inside(stamp.name))
      throw std::runtime_error("'" + stamp.name + "' would lie outside " + folder.native());
    if (fs::exists(folder / stamp.name) && FileStamp::of(folder / stamp.name, {}).is_version(stamp)) continue;
    const os::Path part = part_of(folder, stamp);
    wanted.push_back({stamp, fs::exists(part) ? std::min(fs::file_size(part), stamp.size) : 0});
  }
  return wanted;
}

void send_files(const Channel& channel, const std::vector<WantedFile>& files,
                const std::function<os::Path(const std::string& name)>& path_of) {
  for (const WantedFile& file : files) {
    const std::string status = send_chunks(channel, file, path_of(file.stamp.name));
    channel.send({});
    channel.send(status);
  }
}

void receive_files(const Channel& channel, const std::vector<WantedFile>& files, const os::Path& folder,
                   const std::function<void(const FileStamp&)>& on_arrival, const Replace& replace) {
  std::exception_ptr first_failure;
  for (const WantedFile& file : files) {
    IncomingFile incoming(channel);
    try {
      store(incoming, file, folder, replace);
      on_arrival(file.stamp);
    } catch (const ChannelClosed&) {
      throw;
    } catch (const std::runtime_error&) {
      if (!first_failure) first_failure = std::current_exception();
    }
    incoming.read_status();
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace weft::client
