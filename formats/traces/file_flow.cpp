#include "formats/traces/file_flow.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "formats/syntax/name_index.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

void sort_by_name_and_task(std::vector<FileUse>& uses) {
  const auto key = [](const FileUse& use) { return std::pair(use.name, use.task); };
  std::ranges::stable_sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
}

/// Adds files under paths that weft's own format reads as they are, each different from the rest.
class PlainFiles {
 public:
  explicit PlainFiles(IdVector<FileId, File>& files)
      : files_(&files), first_by_path_([&files](FileId file) {
          const std::string_view path = files[file].path;
          return path.substr(path.find('/') + 1);
        }) {}

  FileId add(std::string_view name, File file) {
    constexpr std::size_t kLongest = 200;
    file.path = name.substr(name.size() - std::min(name.size(), kLongest));
    std::ranges::replace_if(
        file.path,
        [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; },
        '_');
    if (file.path.ends_with('.')) file.path += '_';
    const auto first = first_by_path_.find(file.path);
    if (first) file.path += fmt::format("+{}", ++repeats_[*first] + 1);
    const FileId id = files_->add(std::move(file));
    if (!first) first_by_path_.add(id);
    return id;
  }

 private:
  IdVector<FileId, File>* files_;
  NameIndex<FileId> first_by_path_;
  std::unordered_map<FileId, int> repeats_;
};

/// The positions in `writers`, which are sorted by task, of those whose files reach the reader.
std::vector<std::size_t> writers_for(TaskId reader, std::span<const FileUse> writers, const Graph& declared) {
  if (writers.size() == 1)
    return writers.front().task == reader ? std::vector<std::size_t>() : std::vector<std::size_t>{0};
  const std::span<const Edge> parents = declared.parents(reader);
  std::vector<std::size_t> found;
  if (writers.size() <= parents.size()) {
    for (std::size_t position = 0; position < writers.size(); ++position) {
      if (std::ranges::binary_search(parents, writers[position].task, {}, &Edge::parent))
        found.push_back(position);
    }
    return found;
  }
  for (const Edge& edge : parents) {
    const auto writer = std::ranges::lower_bound(writers, edge.parent, {}, &FileUse::task);
    if (writer != writers.end() && writer->task == edge.parent) found.push_back(writer - writers.begin());
  }
  return found;
}

}  // namespace

void connect_by_files(Workflow& workflow, std::vector<Edge> declared, std::vector<FileUse> reads,
                      std::vector<FileUse> writes,
                      const std::function<std::string_view(std::uint32_t)>& name_of) {
  sort_by_name_and_task(reads);
  sort_by_name_and_task(writes);
  PlainFiles files(workflow.files);
  // The n-th of `writes` is the n-th file.
  for (const FileUse& write : writes) {
    workflow.tasks[write.task].outputs.push_back(
        files.add(name_of(write.name), {.size = write.size, .writer = write.task, .line = write.line}));
  }

  const Graph declared_graph(workflow.tasks.size(), declared);
  std::vector<Edge> edges = std::move(declared);
  const FileUse* previous = nullptr;
  for (const FileUse& read : reads) {
    const std::span<const FileUse> writers = std::ranges::equal_range(writes, read.name, {}, &FileUse::name);
    std::vector<FileId>& inputs = workflow.tasks[read.task].inputs;
    if (writers.empty()) {
      if (previous == nullptr || previous->name != read.name) {
        files.add(name_of(read.name), {.size = read.size, .line = read.line});
      }
      inputs.push_back(static_cast<FileId>(workflow.files.size() - 1));
    }
    for (const std::size_t position : writers_for(read.task, writers, declared_graph)) {
      if (edges.size() >= limits::kEdges) throw FileError(workflow.source, read.line, limits::past_edges());
      inputs.push_back(static_cast<FileId>(&writers[position] - writes.data()));
      File& file = workflow.files[inputs.back()];
      if (!is_node_local(file.path)) file.path = LocalPath(file.path).text();
      const Payload payload{1, static_cast<double>(file.size.count)};
      edges.push_back({writers[position].task, read.task, payload, payload});
    }
    previous = &read;
  }
  workflow.graph = Graph(workflow.tasks.size(), std::move(edges));
}

}  // namespace weft::formats
