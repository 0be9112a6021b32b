#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The files of /proc and of cgroups vanish at any moment, so nothing here throws.
namespace weft::agent {

/// Returns an empty string if the file cannot be read.
std::string read_kernel_file(const std::string& path);
/// Returns whether the kernel took the value.
bool write_kernel_file(const std::string& path, std::string_view value);

/// Returns the number that the text starts with, after any blanks.
std::optional<std::int64_t> leading_number(std::string_view text);
/// Returns the number on the line that starts with the word `key`.
std::optional<std::int64_t> number_for(std::string_view text, std::string_view key);
/// Returns the bytes for a line such as "RssAnon: 12 kB", or zero if there is none.
inline std::int64_t bytes_for(std::string_view text, std::string_view key) {
  return number_for(text, key).value_or(0) * 1024;
}

inline std::string file_of_process(int pid, std::string_view name) {
  return ("/proc/" + std::to_string(pid) + "/").append(name);
}

}  // namespace weft::agent
