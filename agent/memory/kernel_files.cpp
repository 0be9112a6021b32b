#include "agent/memory/kernel_files.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/os/fd.hpp"

namespace weft::agent {

std::string read_kernel_file(const std::string& path) {
  const os::Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; file.is_open() && (count = read(file.get(), chunk.data(), chunk.size())) > 0;)
    text.append(chunk.data(), count);
  return text;
}

bool write_kernel_file(const std::string& path, std::string_view value) {
  const os::Fd file(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
  return file.is_open() && std::cmp_equal(write(file.get(), value.data(), value.size()), value.size());
}

std::optional<std::int64_t> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  std::int64_t number = 0;
  const bool is_number = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return is_number ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> number_for(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::string_view rest = text.substr(at + key.size());
    if ((at == 0 || text[at - 1] == '\n') && (rest.starts_with(' ') || rest.starts_with(':')))
      return leading_number(rest.substr(1));
  }
  return std::nullopt;
}

}  // namespace weft::agent
