#include "cli/console/console.hpp"

#include <cstdio>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

void print_bytes(std::string_view bytes) {
  try {
    os::write_all(STDOUT_FILENO, bytes, "standard output");
  } catch (const std::system_error& failure) {
    if (failure.code() != std::errc::broken_pipe) throw;
  }
}

void print_result(std::string_view text) { print_bytes(escape_controls(text)); }

void write_result(const std::string& file, std::string_view text) {
  if (file.empty() || file == "-") return isatty(STDOUT_FILENO) != 0 ? print_result(text) : print_bytes(text);
  try {
    os::write_all(os::open_file(file, O_WRONLY | O_CREAT | O_TRUNC).get(), text, file);
  } catch (const std::system_error& failure) {
    throw InputError(failure.what());
  }
}

void print_progress(std::string_view text, bool replaces_line) {
  const std::string shown = (replaces_line ? "\r\x1b[K" : "") + escape_controls(text);
  static_cast<void>(std::fwrite(shown.data(), 1, shown.size(), stderr));
}

void print_to_stderr(std::string_view text) { print_progress(text, false); }

void say(std::string_view line) { print_to_stderr(fmt::format("weft: {}\n", line)); }

}  // namespace weft::cli
