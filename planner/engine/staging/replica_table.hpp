#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// A transfer that succeeded.
struct Delivery {
  NodeId from{};
  Seconds took{0};
  /// What it should have taken at the platform's rate: with the links to itself, and if it had shared them
  /// all along with every transfer that it overlapped.
  Seconds alone{0};
  Seconds crowded{0};
};

/// Which nodes hold each file that travels, and the transfers between them.
class ReplicaTable {
 public:
  enum class State : std::uint8_t { absent, coming, here, undeliverable };

  explicit ReplicaTable(const Costs& costs);
  void grow(const Costs& grown) {
    costs_ = &grown;
    files_.resize(grown.workflow().files.size());
    traffic_.resize(grown.node_count());
  }

  bool is_written(FileId file) const { return !files_[file].holders.empty(); }
  const std::vector<NodeId>& holders(FileId file) const { return files_[file].holders; }
  Bytes size(FileId file) const { return files_[file].size; }
  State state(FileId file, NodeId node) const;
  bool is_travelling(FileId file) const { return travelling_.contains(file); }
  /// A file is in it once for each of its transfers.
  const std::multiset<FileId>& travelling() const { return travelling_; }
  /// How long until a written file would be there, if it is asked for now.
  Seconds time_to_bring(FileId file, NodeId node, const PerNode<double>& link_slowdowns, Seconds now) const;
  /// How much of its links' time that would take, whatever else they carry.
  Seconds link_time_to_bring(FileId file, NodeId node, const PerNode<double>& link_slowdowns,
                             Seconds now) const;
  /// The node whose link has no room for a written file to go to `node` now: that one, or its best source.
  std::optional<NodeId> bottleneck(FileId file, NodeId node) const;
  /// The file must be on its way to the node.
  NodeId source(FileId file, NodeId node) const { return transfers_.at(key(file, node)).from; }
  std::vector<NodeId> fetchers_from(NodeId source) const;
  bool is_source(NodeId node) const { return traffic_[node].outgoing > 0; }
  bool is_receiving(NodeId node) const { return traffic_[node].incoming > 0; }
  std::vector<FileId> files_on(NodeId node) const;

  void add_original(FileId file, NodeId node, Bytes size);
  /// From the holder that can send it soonest.
  StartTransfer start_transfer(FileId file, NodeId node, Seconds now);
  /// The file is then `here`; or `absent`, and after some failures `undeliverable`. The loss of the source is
  /// no such failure.
  std::optional<Delivery> end_transfer(FileId file, NodeId node, bool succeeded, Seconds now);
  /// Lets an undeliverable file be tried again.
  void forget_failures(FileId file, NodeId node) { transfers_.erase(key(file, node)); }
  /// Forgets the file, and gives the nodes that held it.
  std::vector<NodeId> remove(FileId file);
  /// False if the node held none.
  bool drop_copy(FileId file, NodeId node);
  void restore_copy(FileId file, NodeId node);
  /// Forgets the transfers to the node, and its copies, which it gives. Those from it are still to be ended.
  std::vector<FileId> lose(NodeId node);

 private:
  struct Stored {
    Bytes size;
    /// Oldest first.
    std::vector<NodeId> holders;
  };
  /// It is kept after it ends, as the record of a copy.
  struct Transfer {
    State state = State::absent;
    bool is_long = false;
    std::uint8_t failures = 0;
    NodeId from{};
    /// The counts of its two nodes when it started.
    int long_sent_before = 0;
    int long_received_before = 0;
    Seconds started{0};
    bool is_source_lost = false;
  };
  struct Traffic {
    int incoming = 0;
    int outgoing = 0;
    int long_incoming = 0;
    int long_outgoing = 0;
    /// These count the long transfers that have ended.
    int long_sent = 0;
    int long_received = 0;
  };

  static std::uint64_t key(FileId file, NodeId node) {
    return (std::uint64_t{index_of(file)} << 32U) | index_of(node);
  }
  Seconds time_alone(FileId file, NodeId from, NodeId to) const;
  bool takes_long(FileId file, NodeId from, NodeId to) const;
  NodeId best_source(FileId file, NodeId node) const;
  void free_links(FileId file, NodeId node, const Transfer& transfer);

  const Costs* costs_;
  IdVector<FileId, Stored> files_;
  std::multiset<FileId> travelling_;
  std::unordered_map<std::uint64_t, Transfer> transfers_;
  PerNode<Traffic> traffic_;
};

}  // namespace weft::engine
