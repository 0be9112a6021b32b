#pragma once

#include <list>

#include "runtime/files/output_backup.hpp"
#include "runtime/wire/uplink.hpp"
#include "tests/chaos/invariant_checker.hpp"

namespace weft::test {

/// A real uplink, with simulated tasks, transfers and watchdog.
class SimulatedAgent {
 public:
  /// The agents by process number. That number is also the port on which an agent serves its files.
  using All = std::map<std::uint32_t, SimulatedAgent>;

  SimulatedAgent(World& world, InvariantChecker& checker, NodeId node, int epoch, std::uint32_t process);

  NodeId node() const { return node_; }
  void receive(const Packet& packet);
  void advance(const All& all);
  /// Does what the watchdog does when its agent dies.
  void kill_tasks();

 private:
  struct Process {
    wire::StartTask order;
    TaskId task{};
    int number = 0;
    Seconds end{0};
    std::optional<OutputBackup> backup;
  };
  struct Transfer {
    wire::Fetch order;
    Seconds end{0};
    Seconds give_up{0};
  };

  void carry_out(const wire::Orders& orders);
  void start(const wire::StartTask& order);
  void finish(Process& process);
  void write(const std::string& path, Content content);
  void finish_files(Process& process, wire::AttemptReport& report);
  void start_or_return_held();
  /// Returns whether the transfer has ended.
  bool advance(const Transfer& transfer, const All& all);
  void report(const Transfer& transfer, const std::string& error, bool is_gone = false);
  bool is_cut_off() const;

  World* world_;
  InvariantChecker* checker_;
  NodeId node_;
  int epoch_;
  wire::Uplink uplink_;
  Contents disk_;
  FileDigests digests_{world_->shared_disk};
  std::list<Process> running_;
  std::list<wire::StartTask> held_;
  std::list<Transfer> transfers_;
  wire::FromAgent unsent_;
  Seconds run_clock_offset_{0};
  Seconds frozen_until_{0};
  Seconds broken_until_{0};
  bool has_lost_lease_ = false;
};

}  // namespace weft::test
