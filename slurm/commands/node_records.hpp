#pragma once

#include <string>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft::slurm {

/// A node as a member of one partition.
struct NodeRecord {
  /// Its capacity leaves out the cores and memory that the site sets aside for the system.
  Node node;
  std::string partition;
  /// The state is abbreviated as by sinfo.
  std::string state;
  /// No job has these resources now.
  Resources free;
  /// Slurm counts each thread as a CPU, and hands out whole cores or whole sockets.
  int cpus_per_core = 1;
  int cpus_per_socket = 1;
  /// A job that gets this node makes the site rent a machine.
  bool is_stopped_in_cloud = false;

  bool is_idle() const { return state == "idle"; }
  /// Says whether it will take jobs, now or once its present ones end.
  bool is_usable() const;
};

/// Reads the records of all nodes, or of those in a host list. There are none if the site keeps them from
/// this user.
std::vector<NodeRecord> read_node_records(const std::string& hostlist = {});

/// Reads the lines of `scontrol --oneliner --details show node`.
std::vector<NodeRecord> parse_node_records(std::string_view lines);

/// Keeps the nodes of the job's own reservation, if it names one, and else marks those that another has now.
/// Throws an InputError for an unknown name.
void apply_reservations(std::vector<NodeRecord>& records, const std::string& own);

}  // namespace weft::slurm
