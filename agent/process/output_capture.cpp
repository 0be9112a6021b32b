#include "agent/process/output_capture.hpp"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <unistd.h>

namespace weft::agent {
namespace {

constexpr std::size_t kTailBytes = 2048;

/// Returns an empty string if the file cannot be read.
std::string tail_of(const os::Path& file) try {
  if (!std::filesystem::is_regular_file(file)) return {};
  const os::Fd opened = os::open_file(file, O_RDONLY);
  // This fails on a shorter file, which is then read whole.
  lseek(opened.get(), -static_cast<off_t>(kTailBytes), SEEK_END);
  return os::read_up_to(opened.get(), kTailBytes, file.native());
} catch (const std::system_error&) {
  return {};
}

}  // namespace

bool OutputCapture::read() {
  static std::array<char, 65536> buffer;
  const ssize_t count = pipe_.is_open() ? ::read(pipe_.get(), buffer.data(), buffer.size()) : 0;
  if (count == 0) pipe_.close();
  if (count <= 0) return false;
  const std::string_view chunk(buffer.data(), count);
  log(chunk);
  tail_ += chunk.substr(chunk.size() - std::min(chunk.size(), kTailBytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kTailBytes));
  return true;
}

bool OutputCapture::drain() {
  // There is a limit, because a process may print for ever.
  constexpr int kMostChunks = 32;
  for (int chunk = 0; chunk < kMostChunks && read(); ++chunk) {
  }
  return pipe_.is_open();
}

void OutputCapture::note_redirection(os::Path errors_file, const std::string& notice) {
  errors_file_ = std::move(errors_file);
  if (!notice.empty()) log(notice);
}

std::string OutputCapture::errors_tail() const {
  return errors_file_.empty() ? tail_ : tail_of(errors_file_);
}

}  // namespace weft::agent
