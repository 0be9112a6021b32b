#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

namespace weft::test {

/// Hands out cloud nodes on paper, of a few kinds. slurmctld starts a job on them that nothing ever runs.
class NodePool {
 public:
  static constexpr std::size_t kKinds = 4;

  /// A node's name is its feature and a number.
  std::string take(std::size_t kind);
  /// Gives the lines of slurm.conf for all that were taken.
  std::vector<std::string> settings() const;

 private:
  std::array<int, kKinds> taken_{};
};

/// A partition, an account and a QOS with random limits, and a workflow to submit there. No other site
/// has its nodes.
class DrawnSite {
 public:
  DrawnSite(int number, NodePool& pool, std::mt19937& random);

  /// Gives requests that hold the workflow, so that one of them can start if any request can. Nearly every
  /// limit is a maximum, so they are the smallest for each count and kind of node, and the smallest that meet
  /// each minimum.
  std::vector<std::string> smallest_requests() const;

  /// The partition, the account and the user's default QOS all have this name.
  std::string name;
  /// This is a command for scontrol, as every program would take long to read a slurm.conf with all
  /// partitions.
  std::string partition_command;
  /// These are sacctmgr's commands. It must have ended after the first before it knows the QOS.
  std::string qos_commands;
  std::string association_commands;
  std::string workflow;

 private:
  struct Size {
    int nodes = 1;
    int cpus = 1;
    int mebibytes = 1;
    int gpus = 0;
  };

  int one_of(std::initializer_list<int> values);
  bool one_time_in(unsigned times) { return (*random_)() % times == 0; }
  std::string some_resources(int scale);
  std::string shared_limits();
  std::string qos_limits();
  std::string partition_limits();
  std::string draw_nodes(NodePool& pool);
  void draw_workflow();

  std::mt19937* random_;
  std::vector<std::string> kinds_;
  Size task_;
  /// Each is for all of a job's nodes together.
  std::vector<Size> minimums_{Size{}};
};

}  // namespace weft::test
