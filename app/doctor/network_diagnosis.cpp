#include "app/doctor/network_diagnosis.hpp"

#include <map>

#include <fmt/format.h>

#include "app/sites/slurm_site.hpp"
#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "runtime/fleet/reachability.hpp"
#include "runtime/wire/addresses.hpp"

namespace weft::app {
namespace {

std::string families_of(const wire::Endpoint& endpoint) {
  bool has_ipv4 = false;
  bool has_ipv6 = false;
  for (const std::string& address : endpoint.addresses()) {
    if (!wire::is_loopback(address)) (wire::is_ipv6(address) ? has_ipv6 : has_ipv4) = true;
  }
  if (has_ipv4) return has_ipv6 ? "IPv4 and IPv6" : "IPv4";
  return has_ipv6 ? "IPv6" : "only loopback";
}

Finding addresses_finding(const Fleet& fleet) {
  std::map<std::string, std::vector<std::string>> nodes_with;
  for (const NodeId node : fleet.nodes()) {
    if (fleet.is_up(node))
      nodes_with[families_of(fleet.hello(node).peer_endpoint())].push_back(fleet.name(node));
  }
  std::vector<std::string> groups;
  groups.reserve(nodes_with.size());
  for (const auto& [families, nodes] : nodes_with)
    groups.push_back(families + " on " + compress_hostlist(nodes));
  return {Finding::ok, "addresses", fmt::to_string(fmt::join(groups, "; "))};
}

}  // namespace

std::vector<Finding> diagnose_network(const slurm::Allocation& allocation, const os::Path& weft_program,
                                      Observer& observer) try {
  os::SignalQueue signals;
  const SlurmSite site(allocation, std::nullopt, weft_program, observer);
  Fleet fleet(site.launch(), std::nullopt, {}, signals);
  std::vector<Unreachable> groups = find_absent_nodes(fleet);
  if (auto isolated = find_isolated_nodes(fleet, os::variable("SLURMD_NODENAME").value_or("")))
    groups.push_back(std::move(*isolated));

  std::vector findings{addresses_finding(fleet)};
  for (const Unreachable& group : groups)
    findings.push_back({Finding::fault, "ports",
                        compress_hostlist(group.nodes) + " cannot be used: " + group.what, group.mend});
  if (!groups.empty()) return findings;
  if (fleet.size() == 1) {
    findings.push_back({Finding::note, "ports",
                        "the job had only " + fleet.name(NodeId{0}) + ", so no link was tried",
                        "run weft doctor -- -N 2"});
  } else {
    findings.push_back({Finding::ok, "ports",
                        fmt::format("agents on {} reach the coordinator and each other, on {}",
                                    compress_hostlist(allocation.nodes), ports_text(fleet.listening()))});
  }
  return findings;
} catch (const std::runtime_error& failure) {
  return {{Finding::fault, "ports", failure.what(), "see to that, and run weft doctor again"}};
}

}  // namespace weft::app
