#include "planner/engine/staging/travelling_files.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace weft::engine {
namespace {

/// Maps each output that lies in another output of the same task to the outermost such folder.
std::unordered_map<FileId, FileId> find_enclosed_outputs(const Workflow& workflow) {
  std::unordered_map<FileId, FileId> enclosed;
  for (const Task& task : workflow.tasks) {
    if (task.outputs.size() < 2) continue;
    std::map<std::string_view, FileId> by_path;
    for (const FileId output : task.outputs) by_path.emplace(workflow.files[output].path, output);
    for (const auto& [path, output] : by_path) {
      for (std::size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
        if (const auto folder = by_path.find(path.substr(0, end)); folder != by_path.end())
          enclosed.emplace(output, folder->second);
      }
    }
  }
  return enclosed;
}

std::unordered_set<FileId> find_wanted(const Workflow& workflow,
                                       const std::unordered_map<FileId, FileId>& enclosed) {
  std::unordered_set<FileId> wanted;
  for (const auto& [task, expansion] : workflow.expansions) {
    for (const FileId file : expansion.wanted) {
      if (is_node_local(workflow.files[file].path))
        wanted.insert(enclosed.contains(file) ? enclosed.at(file) : file);
    }
  }
  return wanted;
}

}  // namespace

TravellingFiles::TravellingFiles(const Costs& costs, bool travel)
    : travel_(travel), first_input_{0}, first_reader_(costs.workflow().files.size() + 1) {
  const Workflow& workflow = costs.workflow();
  const auto enclosed = find_enclosed_outputs(workflow);
  std::vector<FileId> own;
  for (const TaskId reader : workflow.graph.vertices()) {
    own.clear();
    for (const FileId id : workflow.own_inputs(reader)) {
      const File& file = workflow.files[id];
      if (!travel || !file.writer || (costs.model() == CostModel::real && !is_node_local(file.path)))
        continue;
      const auto folder = enclosed.find(id);
      own.push_back(folder == enclosed.end() ? id : folder->second);
    }
    sort_and_drop_repeats(own);
    inputs_.insert(inputs_.end(), own.begin(), own.end());
    first_input_.push_back(static_cast<std::uint32_t>(inputs_.size()));
  }

  if (travel) kept_ = find_wanted(workflow, enclosed);

  for (const FileId file : inputs_) ++first_reader_[index_of(file) + 1];
  std::partial_sum(first_reader_.begin(), first_reader_.end(), first_reader_.begin());
  readers_.resize(inputs_.size());
  std::vector<std::uint32_t> next = first_reader_;
  for (const TaskId reader : workflow.graph.vertices()) {
    for (const FileId file : read_by(reader)) readers_[next[index_of(file)]++] = reader;
  }
}

}  // namespace weft::engine
