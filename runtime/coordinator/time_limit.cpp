#include "runtime/coordinator/time_limit.hpp"

namespace weft {

Seconds TimeLimit::deadline_for_tasks() const {
  // Tasks have three seconds to end, and a busy shared file system may be this slow.
  constexpr Seconds kToStop{5};
  constexpr double kBytesPerSecond = 50e6;
  if (is_saving()) return run_->now;
  return limit_ - kToStop - sooner(Seconds(unsaved_bytes_ / kBytesPerSecond), limit_ / 4);
}

void TimeLimit::on_task_succeeded(TaskId writer, std::span<const Bytes> output_sizes) {
  if (!saves_files_) return;
  const std::vector<FileId>& outputs = run_->costs().workflow().tasks[writer].outputs;
  for (std::size_t position = 0; position < std::min(outputs.size(), output_sizes.size()); ++position) {
    const Bytes size = output_sizes[position];
    if (is_node_local(run_->path_of(outputs[position])) && unsaved_.emplace(outputs[position], size).second)
      unsaved_bytes_ += static_cast<double>(size.count);
  }
}

void TimeLimit::on_file_removed(FileId file) {
  if (const auto entry = unsaved_.extract(file)) unsaved_bytes_ -= static_cast<double>(entry.mapped().count);
}

void TimeLimit::begin_saving() {
  std::map<NodeId, wire::ToAgent> orders;
  for (const auto& [file, holders] : run_->engine.state().stager.awaited_copies())
    orders[holders.front()].mutable_save()->add_paths(run_->path_of(file));
  saving_on_.emplace();
  for (const auto& [node, order] : orders) {
    saving_on_->insert(node);
    run_->agents.send(node, order);
  }
}

void TimeLimit::stop_waiting_for(NodeId node) {
  if (saving_on_) saving_on_->erase(node);
}

}  // namespace weft
