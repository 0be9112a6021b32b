#include "weft/cli/console.hpp"

#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

#include "weft/os/files.hpp"

namespace weft::cli {

void print_result(std::string_view text) { os::write_all(STDOUT_FILENO, text, "standard output"); }

void print_aside(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void say(std::string_view line) { print_aside(fmt::format("weft: {}\n", line)); }

}  // namespace weft::cli
