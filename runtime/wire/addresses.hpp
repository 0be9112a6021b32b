#pragma once

#include <string>
#include <vector>

#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"

// An address is IPv4 or IPv6, in its usual text form and without brackets.
namespace weft::wire {

inline bool is_ipv6(std::string_view address) { return address.find(':') != std::string_view::npos; }
bool is_loopback(std::string_view address);
/// Gives `10.0.0.1:80` or `[fd00::1]:80`.
std::string with_port(const std::string& address, std::uint32_t port);

/// Gives the addresses of the interfaces that are up: IPv4 first, then IPv6, then loopback. If `interface`
/// is not empty, only that one and loopback count.
std::vector<std::string> own_addresses(std::string_view interface = {});

/// Gives the addresses at which this host should look for the endpoint, the best first.
std::vector<std::string> addresses_to_try(const Endpoint& endpoint);

/// Opens a plain TCP connection to each address, since ZeroMQ does not say why it cannot connect. Returns
/// what happened to each, or an empty text if one was accepted.
std::string why_unreachable(const std::vector<std::string>& addresses, std::uint32_t port, Timeout timeout);

}  // namespace weft::wire
