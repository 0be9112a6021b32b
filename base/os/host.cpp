#include "base/os/host.hpp"

#include <array>
#include <climits>
#include <cstdlib>

#include <unistd.h>

#include "base/os/files.hpp"

namespace weft::os {

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> buffer{};
  if (gethostname(buffer.data(), HOST_NAME_MAX) != 0) throw_errno("cannot read the host name");
  const std::string name = buffer.data();
  return name.substr(0, name.find('.'));
}

std::string boot_id() {
  constexpr std::size_t kLength = 36;
  return read_file("/proc/sys/kernel/random/boot_id", kLength);
}

std::filesystem::path this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

}  // namespace weft::os
