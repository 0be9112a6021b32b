#pragma once

#include <deque>
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>
#include <vector>

#include "planner/engine/staging/replica_table.hpp"
#include "planner/engine/staging/travelling_files.hpp"
#include "planner/engine/state/node_health.hpp"
#include "planner/engine/state/run_queues.hpp"

namespace weft::engine {

/// Brings each task's node-local inputs to its node, as soon as they are written and the most urgent first,
/// and removes them after their last reader.
class DataStager {
 public:
  /// It adds its transfers and removals to `commands`. With `places_late`, a task has no node until `place`
  /// is called.
  DataStager(const Costs& costs, const RunQueues& queues, const NodeHealth& health, Commands& commands,
             bool places_late, bool files_travel);

  /// The caller must then call `count_readers` and `place_all_again`.
  void grow(const Costs& grown);

  /// Asks for the task's written inputs on the node that the queues give it.
  void place(TaskId task);
  /// After a new plan, this drops the requests whose transfers have not started, and asks afresh.
  void place_all_again();
  /// Whether the task's inputs are on its node. If not, `on_transfer_ended` will name the task when they may
  /// be. The task must be admitted, so it can do without any input that is not written by now.
  bool is_staged(TaskId task);
  /// An input of a staged task that could not be brought to its node. The next `place` tries it again.
  std::optional<FileId> take_undelivered(TaskId task);
  /// How long it would take to bring the inputs that are written. It is kNever if they are more than
  /// `most_files`. Without that limit, it leaves out other traffic, which a replan counts itself.
  Seconds time_to_stage(TaskId task, NodeId node, const PerNode<double>& link_slowdowns, Seconds now,
                        std::optional<std::size_t> most_files) const;

  /// Asks for a running task's inputs on another node, after all that other tasks need there. Gives `here`
  /// once they have all arrived, and `undeliverable` if one will not.
  ReplicaTable::State bring_inputs(TaskId task, NodeId node);

  void on_outputs_written(TaskId writer, std::span<const Bytes> sizes);
  /// The task has ended for good.
  void on_reader_ended(TaskId task);
  bool is_coming(FileId file, NodeId node) const;
  /// Adds to `woken` the tasks that may now be staged.
  std::optional<Delivery> on_transfer_ended(FileId file, NodeId node, bool succeeded, Seconds now,
                                            std::vector<TaskId>& woken);
  void start_transfers(Seconds now);

  // Drops a lost node's copies, and gives their files. After this or the next three, the caller must call
  // `count_readers` and `place_all_again`.
  std::vector<FileId> lose(NodeId node) { return replicas_.lose(node); }
  void restore_copy(FileId file, NodeId node) { replicas_.restore_copy(file, node); }
  void on_copy_found(FileId file, NodeId node, Bytes size);
  /// The file must be on its way to the node.
  void drop_source(FileId file, NodeId node) { replicas_.drop_copy(file, replicas_.source(file, node)); }
  /// The node could not receive files until now.
  void on_node_up(NodeId node) { dirty_.insert(node); }
  std::vector<FileId> files_on(NodeId node) const { return replicas_.files_on(node); }
  /// Sees that the file, if it is still needed, has a copy on a node that `stays`, which is `keeper` if no
  /// reader takes it. Says whether that is still under way.
  bool keep_elsewhere(FileId file, NodeId keeper, const std::function<bool(NodeId)>& stays);
  bool is_source(NodeId node) const { return replicas_.is_source(node); }
  /// The node has copies, or is getting some.
  bool has_part_in_files(NodeId node) const {
    return !files_.empty() && (replicas_.is_receiving(node) || !files_on(node).empty());
  }

  std::vector<NodeId> fetchers_from(NodeId source) const { return replicas_.fetchers_from(source); }
  bool has_copy(FileId file) const { return replicas_.is_written(file); }
  bool is_awaited(FileId file) const { return readers_left_[file] > 0; }
  std::span<const TaskId> readers_of(FileId file) const { return files_.readers_of(file); }
  /// The files that are written and still to be read, each with the nodes that hold it.
  std::vector<std::pair<FileId, std::vector<NodeId>>> awaited_copies() const;
  /// Counts each file's readers afresh. `will_run` has an entry for each task and join.
  void count_readers(const PerTask<bool>& will_run);

  /// Whether another task's file is on its way under the path of one of these, as from a loop's last
  /// iteration. It would replace the new file, or take it along when it is removed.
  bool is_sending_namesake(const std::vector<FileId>& files) const;
  // These two are for a task that has succeeded and runs again, so that no reader gets files from two
  // attempts.
  bool is_sending(const std::vector<FileId>& files) const;
  void remove_outputs(TaskId writer);

  /// How much larger the task's travelling outputs were, on average, than the workflow said.
  double growth_per_file(TaskId writer) const {
    return extra_bytes_per_file_.empty() ? 0 : extra_bytes_per_file_[writer];
  }

 private:
  struct Request {
    Rank rank;
    FileId file;
    TaskId reader;

    auto operator<=>(const Request&) const = default;
  };
  struct Inbox {
    std::priority_queue<Request, std::vector<Request>, std::greater<>> requests;
    /// The waiting tasks and joins, by the first of their files that is missing here.
    std::unordered_map<FileId, std::vector<TaskId>> waiters;
    /// The source for which this node last had to queue.
    std::optional<NodeId> in_line_at;
  };
  /// Tracks the arrival of a join's files on a node that runs some of its children.
  struct Gathering {
    Rank rank = 0;
    std::uint32_t present = 0;
    std::vector<TaskId> waiters;
  };
  struct Join {
    std::map<NodeId, Gathering> gatherings;
    std::size_t children_left = 0;
    double written_bytes = 0;
  };

  template <class Visit>
  void for_each_join_of(TaskId task, Visit visit) const;
  Join& join_at(TaskId vertex) { return joins_[index_of(vertex) - costs_->task_count()]; }
  const Join& join_at(TaskId vertex) const { return joins_[index_of(vertex) - costs_->task_count()]; }
  void size_tables();
  void request(FileId file, NodeId node, Rank rank, TaskId reader);
  void request_written(TaskId reader, NodeId node, Rank rank);
  /// Starts what the node has asked for, until its own link or a source is full.
  void serve(NodeId node, Seconds now);
  void request_for_readers(FileId file);
  bool is_still_wanted(const Request& request, NodeId node) const;
  /// Advances `present` over the reader's files that are there. If one is missing, the reader waits for it.
  bool has_all(TaskId reader, NodeId node, std::uint32_t& present);
  void drop_reader(TaskId reader);
  void remove_if_unread(FileId file);
  void remove(FileId file);

  const Costs* costs_;
  const RunQueues* queues_;
  const NodeHealth* health_;
  Commands* commands_;
  bool places_late_;
  TravellingFiles files_;
  ReplicaTable replicas_;
  IdVector<FileId, std::uint32_t> readers_left_;
  PerTask<std::uint32_t> present_;
  PerTask<float> extra_bytes_per_file_;
  std::vector<Join> joins_;
  PerNode<Inbox> inboxes_;
  std::set<NodeId> dirty_;
  /// The nodes that wait for each source, and the sources that have new room.
  std::map<NodeId, std::deque<NodeId>> lines_;
  std::set<NodeId> relieved_;
  /// These files have been asked for on a node where no task is queued for them.
  std::set<std::pair<FileId, NodeId>> to_keep_;
  bool has_failures_ = false;
};

}  // namespace weft::engine
