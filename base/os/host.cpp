#include "base/os/host.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include "base/os/files.hpp"

namespace weft::os {

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> buffer{};
  if (gethostname(buffer.data(), HOST_NAME_MAX) != 0) throw_errno("cannot read the host name");
  const std::string name = buffer.data();
  return name.substr(0, name.find('.'));
}

std::vector<std::string> host_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw_errno("cannot list the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  const std::string chosen = variable("WEFT_INTERFACE").value_or("");
  std::vector<std::string> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET ||
        (entry->ifa_flags & IFF_UP) == 0)
      continue;
    if (!chosen.empty() && chosen != entry->ifa_name && (entry->ifa_flags & IFF_LOOPBACK) == 0) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    addresses.emplace_back(inet_ntop(
        AF_INET, &reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr, text.data(), text.size()));
  }
  std::ranges::stable_partition(addresses,
                                [](const std::string& address) { return !address.starts_with("127."); });
  return addresses;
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
