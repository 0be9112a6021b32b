#pragma once

#include <string>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft::slurm {

/// A node as a member of one partition.
struct NodeRecord {
  Node node;
  std::string partition;
  /// As sinfo abbreviates it.
  std::string state;
  /// What no job has now.
  Resources free;

  bool is_idle() const { return state == "idle"; }
  /// Whether it will take jobs, now or once its present ones end.
  bool is_usable() const;
};

/// Of all nodes, or of those in a host list.
std::vector<NodeRecord> read_node_records(const std::string& hostlist = {});

/// Reads what `read_node_records` asks of sinfo.
std::vector<NodeRecord> parse_node_records(std::string_view lines);

/// Throws if there is no such reservation.
std::vector<std::string> nodes_of_reservation(const std::string& name);

}  // namespace weft::slurm
