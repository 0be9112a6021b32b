#include "cli/console/console.hpp"

#include <cstdio>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/os/files.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

void print_result(std::string_view text) { os::write_all(STDOUT_FILENO, text, "standard output"); }

void write_result(const std::string& file, std::string_view text) {
  if (file.empty() || file == "-") return print_result(text);
  try {
    os::write_all(os::open_file(file, O_WRONLY | O_CREAT | O_TRUNC).get(), text, file);
  } catch (const std::system_error& failure) {
    throw InputError(failure.what());
  }
}

void print_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void say(std::string_view line) { print_to_stderr(fmt::format("weft: {}\n", line)); }

}  // namespace weft::cli
