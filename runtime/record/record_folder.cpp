#include "runtime/record/record_folder.hpp"

#include <random>

#include <fmt/chrono.h>
#include <sys/stat.h>

#include "base/os/stopwatch.hpp"

namespace weft {

std::uint64_t RecordFolder::inode() const {
  struct stat facts{};
  return stat(path_.c_str(), &facts) == 0 ? facts.st_ino : 0;
}

Record RecordFolder::read() const {
  constexpr int kMostTries = 5;
  for (int tries = 1;; ++tries) try {
      std::vector<Record::File> files;
      std::error_code missing;
      os::exists_after_refresh(path_);
      for (const os::Path& file : std::filesystem::directory_iterator(path_, missing)) {
        // A name with a dot is a temporary file that is still being written.
        if (!file.has_extension()) files.push_back({file.filename(), os::read_file(file)});
      }
      return Record(files, std::chrono::duration_cast<std::chrono::microseconds>(os::unix_now()).count());
    } catch (const std::system_error& failure) {
      // Another process has just compacted them.
      if (failure.code() != std::errc::no_such_file_or_directory || tries == kMostTries) throw;
    }
}

std::string RecordFolder::new_file_name() {
  return fmt::format("{:%Y%m%d-%H%M%S}-{:08x}", fmt::localtime(std::time(nullptr)), std::random_device()());
}

void RecordFolder::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories(path_);
  os::replace_file(path_ / name, bytes);
}

void RecordFolder::write_changes(Record& record) const {
  if (record.has_unwritten()) write(new_file_name(), record.start_file("", 0) + record.take_unwritten());
}

void RecordFolder::compact(Record& record, const os::Path& workflow_folder) const {
  std::error_code ignored;
  write(new_file_name(), record.compacted([&](const std::string& path) {
    return std::filesystem::exists(workflow_folder / path, ignored) ||
           os::exists_after_refresh(workflow_folder / path);
  }));
  for (const std::string& name : record.file_names()) std::filesystem::remove(path_ / name, ignored);
}

std::unique_ptr<journal::Medium> RecordFolder::open_for_run(Record& record, const std::string& name,
                                                            const std::string& run,
                                                            std::function<void()> before_write) const {
  std::filesystem::create_directories(path_);
  write(name, record.start_file(run, inode()));
  return std::make_unique<journal::AppendedFile>(path_ / name, std::move(before_write));
}

}  // namespace weft
