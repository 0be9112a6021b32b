#include "runtime/wire/addresses.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>

#include "base/os/fd.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::wire {
namespace {

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

AddressList look_up(const std::string& host, std::uint32_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &first) != 0) first = nullptr;
  return {first, freeaddrinfo};
}

/// Gives an empty text for an address that another host could not use.
std::string text_of(const sockaddr* address) {
  if (address == nullptr || (address->sa_family != AF_INET && address->sa_family != AF_INET6)) return {};
  std::array<char, NI_MAXHOST> text{};
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  // A link-local address needs the name of the caller's own interface.
  return std::string_view(text.data()).starts_with("fe80:") ? "" : text.data();
}

struct Trial {
  os::Fd socket;
  /// This is an errno, or zero once the connection is accepted.
  int error = EINPROGRESS;
};

Trial begin_connecting(const std::string& address, std::uint32_t port) {
  const AddressList found = look_up(address, port);
  if (!found) return {.error = EAFNOSUPPORT};
  Trial trial{os::Fd(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0))};
  const bool is_connected =
      trial.socket.is_open() && connect(trial.socket.get(), found->ai_addr, found->ai_addrlen) == 0;
  trial.error = is_connected ? 0 : errno;
  return trial;
}

void await_an_answer(std::vector<Trial>& trials, Timeout timeout) {
  std::vector<pollfd> items;
  items.reserve(trials.size());
  for (const Trial& trial : trials)
    items.push_back({trial.error == EINPROGRESS ? trial.socket.get() : -1, POLLOUT, 0});
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, Timeout{0}));
  poll(items.data(), items.size(), static_cast<int>(milliseconds.count()));
  for (std::size_t index = 0; index < items.size(); ++index) {
    socklen_t size = sizeof(int);
    if (items[index].revents != 0)
      getsockopt(items[index].fd, SOL_SOCKET, SO_ERROR, &trials[index].error, &size);
  }
}

std::string outcome_text(int error) {
  if (error == EINPROGRESS) return "dropped, with no answer";
  if (error == ECONNREFUSED) return "refused";
  // A firewall that rejects with ICMP gives one of these.
  if (error == EHOSTUNREACH || error == EACCES) return "refused by a firewall, or no route to the host";
  return std::generic_category().message(error);
}

}  // namespace

bool is_loopback(std::string_view address) { return address.starts_with("127.") || address == "::1"; }

std::string with_port(const std::string& address, std::uint32_t port) {
  return is_ipv6(address) ? fmt::format("[{}]:{}", address, port) : fmt::format("{}:{}", address, port);
}

std::vector<std::string> own_addresses(std::string_view interface) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) os::throw_errno("cannot list the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::vector<std::string> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const bool counts =
        interface.empty() || interface == entry->ifa_name || (entry->ifa_flags & IFF_LOOPBACK) != 0;
    std::string address = text_of(entry->ifa_addr);
    if (counts && (entry->ifa_flags & IFF_UP) != 0 && !address.empty())
      addresses.push_back(std::move(address));
  }
  std::ranges::stable_sort(addresses, {},
                           [](const std::string& any) { return std::pair(is_loopback(any), is_ipv6(any)); });
  return addresses;
}

std::vector<std::string> addresses_to_try(const Endpoint& endpoint) {
  const std::vector<std::string> own = own_addresses();
  const auto is_own = [&](const std::string& address) {
    return is_loopback(address) || std::ranges::count(own, address) > 0;
  };
  if (std::ranges::all_of(endpoint.addresses(), is_own))
    return {endpoint.addresses().begin(), endpoint.addresses().end()};

  // Every node has loopback, and may have the same address on a bridge for containers. There this node's own
  // agent could answer, as it has the run's key and takes its ports from the same range.
  std::vector<std::string> addresses;
  const auto add = [&](const std::string& address) {
    if (!address.empty() && !is_own(address) && std::ranges::count(addresses, address) == 0)
      addresses.push_back(address);
  };
  if (!endpoint.host_name().empty()) {
    const AddressList named = look_up(endpoint.host_name(), endpoint.port());
    for (const addrinfo* entry = named.get(); entry != nullptr; entry = entry->ai_next)
      add(text_of(entry->ai_addr));
  }
  std::ranges::for_each(endpoint.addresses(), add);
  return addresses;
}

std::string why_unreachable(const std::vector<std::string>& addresses, std::uint32_t port, Timeout timeout) {
  if (addresses.empty()) return "any address, as it has none";
  std::vector<Trial> trials;
  trials.reserve(addresses.size());
  for (const std::string& address : addresses) trials.push_back(begin_connecting(address, port));
  const auto any_has = [&](int error) { return std::ranges::count(trials, error, &Trial::error) > 0; };
  for (const os::Stopwatch watch; !any_has(0) && any_has(EINPROGRESS) && watch.elapsed() < timeout;)
    await_an_answer(trials, timeout - watch.elapsed());
  if (any_has(0)) return {};
  std::vector<std::string> outcomes;
  outcomes.reserve(trials.size());
  for (std::size_t index = 0; index < trials.size(); ++index)
    outcomes.push_back(
        fmt::format("{} ({})", with_port(addresses[index], port), outcome_text(trials[index].error)));
  return fmt::to_string(fmt::join(outcomes, " or "));
}

}  // namespace weft::wire
