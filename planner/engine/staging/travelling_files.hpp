#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft::engine {

/// The files that must be on a reader's node, and who reads them. A reader is a task or a join. An output
/// that lies in a folder that the same task declares travels as part of that folder.
class TravellingFiles {
 public:
  /// If `travel` is false, the list is empty.
  TravellingFiles(const Costs& costs, bool travel);

  std::span<const FileId> read_by(TaskId reader) const {
    return {inputs_.data() + first_input_[index_of(reader)],
            inputs_.data() + first_input_[index_of(reader) + 1]};
  }
  std::span<const TaskId> readers_of(FileId file) const {
    return {readers_.data() + first_reader_[index_of(file)],
            readers_.data() + first_reader_[index_of(file) + 1]};
  }
  /// Tasks that are not known yet may read it.
  bool is_kept(FileId file) const { return kept_.contains(file); }
  bool empty() const { return inputs_.empty() && kept_.empty(); }
  bool travel() const { return travel_; }

 private:
  bool travel_;
  std::unordered_set<FileId> kept_;
  std::vector<FileId> inputs_;
  std::vector<std::uint32_t> first_input_;
  std::vector<TaskId> readers_;
  std::vector<std::uint32_t> first_reader_;
};

}  // namespace weft::engine
