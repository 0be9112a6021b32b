#include "planner/engine/staging/data_stager.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace weft::engine {

DataStager::DataStager(const Costs& costs, const RunQueues& queues, const NodeHealth& health,
                       Commands& commands, bool places_late, bool files_travel)
    : costs_(&costs),
      queues_(&queues),
      health_(&health),
      commands_(&commands),
      places_late_(places_late),
      files_(costs, files_travel),
      replicas_(costs),
      inboxes_(costs.node_count()) {
  size_tables();
  if (!joins_.empty()) place_all_again();
}

void DataStager::size_tables() {
  readers_left_ = {};
  joins_.clear();
  for (const FileId file : costs_->workflow().files.ids())
    readers_left_.add(static_cast<std::uint32_t>(files_.readers_of(file).size()));
  if (files_.empty()) return;
  present_.resize(costs_->task_count());
  extra_bytes_per_file_.resize(costs_->task_count());
  for (const TaskId vertex : costs_->graph().vertices()) {
    if (costs_->graph().is_join(vertex))
      joins_.push_back({.children_left = costs_->graph().children(vertex).size()});
  }
}

void DataStager::grow(const Costs& grown) {
  costs_ = &grown;
  files_ = TravellingFiles(grown, files_.travel());
  replicas_.grow(grown);
  inboxes_.resize(grown.node_count());
  size_tables();
  if (!files_.empty()) return;
  extra_bytes_per_file_ = {};
  for (Inbox& inbox : inboxes_) inbox = {};
  for (const FileId file : readers_left_.ids()) remove(file);
}

template <class Visit>
void DataStager::for_each_join_of(TaskId task, Visit visit) const {
  if (joins_.empty()) return;
  const std::span<const Edge> parents = costs_->graph().parents(task);
  for (auto edge = parents.rbegin(); edge != parents.rend() && costs_->graph().is_join(edge->parent);
       ++edge) {
    if (!files_.read_by(edge->parent).empty()) visit(edge->parent);
  }
}

void DataStager::request(FileId file, NodeId node, Rank rank, TaskId reader) {
  if (replicas_.state(file, node) != ReplicaTable::State::absent) return;
  inboxes_[node].requests.push({rank, file, reader});
  dirty_.insert(node);
}

void DataStager::request_written(TaskId reader, NodeId node, Rank rank) {
  for (const FileId file : files_.read_by(reader)) {
    if (replicas_.is_written(file)) request(file, node, rank, reader);
  }
}

void DataStager::place(TaskId task) {
  if (files_.empty()) return;
  const NodeId node = queues_->node_of(task);
  const Rank rank = queues_->rank_of(task);
  present_[task] = 0;
  request_written(task, node, rank);
  for_each_join_of(task, [&](TaskId join) {
    if (join_at(join).gatherings.try_emplace(node, Gathering{rank}).second) request_written(join, node, rank);
  });
}

void DataStager::place_all_again() {
  if (files_.empty()) return;
  for (Inbox& inbox : inboxes_) inbox = {};
  lines_.clear();
  to_keep_.clear();
  for (Join& join : joins_) join.gatherings.clear();
  for (const TaskId task : queues_->order()) {
    if (!places_late_ && queues_->stage(task) != Stage::unqueued) place(task);
  }
}

bool DataStager::has_all(TaskId reader, NodeId node, std::uint32_t& present) {
  for (const FileId file : files_.read_by(reader).subspan(present)) {
    const ReplicaTable::State state = replicas_.state(file, node);
    if (replicas_.is_written(file) &&
        (state == ReplicaTable::State::absent || state == ReplicaTable::State::coming)) {
      // After a failure, no request is left. Nor is there one for a file written after a late placing.
      if (has_failures_ || places_late_) request(file, node, 0, reader);
      inboxes_[node].waiters[file].push_back(reader);
      return false;
    }
    ++present;
  }
  return true;
}

bool DataStager::is_staged(TaskId task) {
  if (files_.empty()) return true;
  const NodeId node = queues_->node_of(task);
  bool supplied = has_all(task, node, present_[task]);
  for_each_join_of(task, [&](TaskId join) {
    Gathering& gathering = join_at(join).gatherings.at(node);
    if (!supplied || (gathering.waiters.empty() && has_all(join, node, gathering.present))) return;
    gathering.waiters.push_back(task);
    supplied = false;
  });
  return supplied;
}

std::optional<FileId> DataStager::take_undelivered(TaskId task) {
  if (!has_failures_) return std::nullopt;
  const NodeId node = queues_->node_of(task);
  std::optional<FileId> missing;
  const auto look_through = [&](TaskId reader) {
    for (const FileId file : files_.read_by(reader)) {
      const ReplicaTable::State state = replicas_.state(file, node);
      if (state != ReplicaTable::State::here && replicas_.is_written(file)) missing = file;
      if (state == ReplicaTable::State::undeliverable) replicas_.forget_failures(file, node);
    }
  };
  look_through(task);
  for_each_join_of(task, [&](TaskId join) {
    look_through(join);
    if (missing) join_at(join).gatherings.at(node).present = 0;
  });
  return missing;
}

Seconds DataStager::time_to_stage(TaskId task, NodeId node, const PerNode<double>& link_slowdowns,
                                  Seconds now, std::optional<std::size_t> most_files) const {
  if (most_files && files_.read_by(task).size() > *most_files) return kNever;
  Seconds total{0};
  const auto add = [&](Seconds time) {
    total = costs_->model() == CostModel::real ? total + time : later(total, time);
  };
  // Under either model, one writer's files come one after another.
  std::optional<TaskId> writer;
  Seconds from_writer{0};
  for (const FileId file : files_.read_by(task)) {
    if (!replicas_.is_written(file)) continue;
    const std::optional<TaskId> next_writer = costs_->workflow().files[file].writer;
    if (std::exchange(writer, next_writer) != next_writer) add(std::exchange(from_writer, {}));
    from_writer += most_files ? replicas_.time_to_bring(file, node, link_slowdowns, now)
                              : replicas_.link_time_to_bring(file, node, link_slowdowns, now);
  }
  add(from_writer);
  // A join's files are too many to look at for each child, and where it gathers they are mostly there.
  for_each_join_of(task, [&](TaskId join) {
    if (join_at(join).gatherings.contains(node)) return;
    add(costs_->network().mean_wire().time_for({1, join_at(join).written_bytes}) * link_slowdowns[node]);
  });
  return total;
}

ReplicaTable::State DataStager::bring_inputs(TaskId task, NodeId node) {
  using State = ReplicaTable::State;
  State all = State::here;
  const auto bring = [&](TaskId reader) {
    for (const FileId file : files_.read_by(reader)) {
      const State state = replicas_.state(file, node);
      if (state == State::here || !replicas_.is_written(file)) continue;
      if (state == State::undeliverable) {
        // A task that is placed there later gets tries of its own.
        replicas_.forget_failures(file, node);
        all = state;
      } else if (state == State::absent && to_keep_.emplace(file, node).second) {
        request(file, node, std::numeric_limits<Rank>::max(), reader);
      }
      if (all == State::here) all = State::coming;
    }
  };
  bring(task);
  for_each_join_of(task, bring);
  return all;
}

void DataStager::request_for_readers(FileId file) {
  for (const TaskId reader : files_.readers_of(file)) {
    if (costs_->graph().is_join(reader)) {
      join_at(reader).written_bytes += static_cast<double>(replicas_.size(file).count);
      for (const auto& [node, gathering] : join_at(reader).gatherings)
        request(file, node, gathering.rank, reader);
    } else if (!places_late_) {
      request(file, queues_->node_of(reader), queues_->rank_of(reader), reader);
    }
  }
}

void DataStager::on_outputs_written(TaskId writer, std::span<const Bytes> sizes) {
  if (files_.empty()) return;
  const std::vector<FileId>& outputs = costs_->workflow().tasks[writer].outputs;
  double growth = 0;
  double count = 0;
  for (std::size_t position = 0; position < outputs.size(); ++position) {
    const FileId file = outputs[position];
    if (files_.readers_of(file).empty() && !files_.is_kept(file)) continue;
    const Bytes declared = costs_->workflow().files[file].size;
    const Bytes size = position < sizes.size() ? sizes[position] : declared;
    growth += static_cast<double>(size.count - declared.count);
    extra_bytes_per_file_[writer] = static_cast<float>(growth / ++count);
    replicas_.add_original(file, queues_->node_of(writer), size);
    request_for_readers(file);
    remove_if_unread(file);
  }
}

void DataStager::on_copy_found(FileId file, NodeId node, Bytes size) {
  if (files_.readers_of(file).empty() && !files_.is_kept(file)) return;
  replicas_.is_written(file) ? replicas_.restore_copy(file, node) : replicas_.add_original(file, node, size);
}

void DataStager::remove(FileId file) {
  for (const NodeId holder : replicas_.remove(file)) commands_->emplace_back(RemoveFile{file, holder});
}

void DataStager::remove_if_unread(FileId file) {
  if (readers_left_[file] == 0 && !files_.is_kept(file)) remove(file);
}

bool DataStager::is_sending(const std::vector<FileId>& files) const {
  return std::ranges::any_of(files, [&](FileId file) { return replicas_.is_travelling(file); });
}

bool DataStager::is_sending_namesake(const std::vector<FileId>& files) const {
  if (costs_->graph().is_plain()) return false;
  const auto path_of = [&](FileId file) -> const std::string& { return costs_->workflow().files[file].path; };
  return std::ranges::any_of(replicas_.travelling(), [&](FileId sent) {
    return std::ranges::find(files, path_of(sent), path_of) != files.end();
  });
}

void DataStager::remove_outputs(TaskId writer) {
  for (const FileId file : costs_->workflow().tasks[writer].outputs) remove(file);
}

void DataStager::count_readers(const PerTask<bool>& will_run) {
  if (files_.empty()) return;
  for (const FileId file : readers_left_.ids()) {
    readers_left_[file] = static_cast<std::uint32_t>(
        std::ranges::count_if(files_.readers_of(file), [&](TaskId reader) { return will_run[reader]; }));
    remove_if_unread(file);
  }
  for (const TaskId vertex : costs_->graph().vertices()) {
    if (!costs_->graph().is_join(vertex)) continue;
    join_at(vertex).children_left =
        std::ranges::count_if(costs_->graph().children(vertex), [&](Arc arc) { return will_run[arc.child]; });
  }
}

std::vector<std::pair<FileId, std::vector<NodeId>>> DataStager::awaited_copies() const {
  std::vector<std::pair<FileId, std::vector<NodeId>>> awaited;
  for (const FileId file : readers_left_.ids()) {
    if (is_awaited(file) && has_copy(file)) awaited.emplace_back(file, replicas_.holders(file));
  }
  return awaited;
}

bool DataStager::keep_elsewhere(FileId file, NodeId keeper, const std::function<bool(NodeId)>& stays) {
  if (!has_copy(file) || std::ranges::any_of(replicas_.holders(file), stays)) return false;
  // Its writer will have to run again.
  if (health_->state(keeper) == NodeState::lost ||
      replicas_.state(file, keeper) == ReplicaTable::State::undeliverable)
    return false;
  if (!replicas_.is_travelling(file) && to_keep_.emplace(file, keeper).second)
    request(file, keeper, 0, costs_->workflow().files[file].writer.value_or(TaskId{}));
  return true;
}

void DataStager::drop_reader(TaskId reader) {
  for (const FileId file : files_.read_by(reader)) {
    --readers_left_[file];
    remove_if_unread(file);
  }
}

void DataStager::on_reader_ended(TaskId task) {
  drop_reader(task);
  for_each_join_of(task, [&](TaskId join) {
    if (--join_at(join).children_left == 0) drop_reader(join);
  });
}

bool DataStager::is_coming(FileId file, NodeId node) const {
  return readers_left_.contains(file) && replicas_.state(file, node) == ReplicaTable::State::coming;
}

std::optional<Delivery> DataStager::on_transfer_ended(FileId file, NodeId node, bool succeeded, Seconds now,
                                                      std::vector<TaskId>& woken) {
  relieved_.insert(replicas_.source(file, node));
  to_keep_.erase({file, node});
  const std::optional<Delivery> delivery = replicas_.end_transfer(file, node, succeeded, now);
  dirty_.insert(node);
  // One that set out for a task that then moved may find its source already removed.
  has_failures_ |= !succeeded && readers_left_[file] > 0;
  remove_if_unread(file);

  const auto waiters = inboxes_[node].waiters.extract(file);
  if (waiters.empty()) return delivery;
  for (const TaskId reader : waiters.mapped()) {
    if (!costs_->graph().is_join(reader)) {
      woken.push_back(reader);
    } else if (Gathering& gathering = join_at(reader).gatherings.at(node);
               has_all(reader, node, gathering.present)) {
      std::ranges::copy(std::exchange(gathering.waiters, {}), std::back_inserter(woken));
    }
  }
  return delivery;
}

bool DataStager::is_still_wanted(const Request& request, NodeId node) const {
  if (!replicas_.is_written(request.file) ||
      replicas_.state(request.file, node) != ReplicaTable::State::absent)
    return false;
  return costs_->graph().is_join(request.reader) || to_keep_.contains({request.file, node}) ||
         (queues_->node_of(request.reader) == node && queues_->stage(request.reader) != Stage::unqueued);
}

void DataStager::serve(NodeId node, Seconds now) {
  if (health_->state(node) == NodeState::lost) return;
  Inbox& inbox = inboxes_[node];
  for (; !inbox.requests.empty(); inbox.requests.pop()) {
    const Request& next = inbox.requests.top();
    if (!is_still_wanted(next, node)) continue;
    if (const auto full = replicas_.bottleneck(next.file, node)) {
      if (*full != node && std::exchange(inbox.in_line_at, full) != full) lines_[*full].push_back(node);
      return;
    }
    StartTransfer transfer = replicas_.start_transfer(next.file, node, now);
    transfer.reader = next.reader;
    commands_->emplace_back(transfer);
  }
}

void DataStager::start_transfers(Seconds now) {
  for (const NodeId source : std::exchange(relieved_, {})) {
    std::deque<NodeId>& line = lines_[source];
    for (bool is_full = false; !is_full && !line.empty(); line.pop_front()) {
      inboxes_[line.front()].in_line_at.reset();
      serve(line.front(), now);
      is_full = inboxes_[line.front()].in_line_at == source;
    }
  }
  for (const NodeId node : std::exchange(dirty_, {})) serve(node, now);
}

}  // namespace weft::engine
