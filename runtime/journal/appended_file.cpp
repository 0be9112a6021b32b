#include "runtime/journal/appended_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace weft::journal {

AppendedFile::AppendedFile(os::Path path, std::function<void()> before_write)
    : path_(std::move(path)),
      before_write_(std::move(before_write)),
      file_(os::open_file(path_, O_WRONLY | O_APPEND)),
      syncer_(Seconds{0.5}, [this] {
        if (unsynced_.exchange(false) && fdatasync(file_.get()) != 0) write_error_ = errno;
      }) {}

void AppendedFile::append(std::string_view bytes) {
  before_write_();
  if (const int error = write_error_)
    throw std::system_error(error, std::generic_category(), "cannot write " + path_.native());
  if (bytes.empty()) return;
  try {
    os::write_all(file_.get(), bytes, path_.native());
  } catch (const std::system_error& failure) {
    // Anything after a half-written record would turn a journal that is cut short into a damaged one.
    write_error_ = failure.code().value();
    throw;
  }
  unsynced_ = true;
}

void AppendedFile::sync() {
  if (fdatasync(file_.get()) != 0) write_error_ = errno;
  append({});
}

}  // namespace weft::journal
