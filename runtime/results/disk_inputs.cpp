#include "runtime/results/disk_inputs.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace weft {

namespace {

using files::Dependency;

void add_input(Dependency::Kind kind, const std::string& path, bool is_pattern,
               std::vector<Dependency>& inputs) {
  Dependency& input = inputs.emplace_back();
  input.set_kind(kind);
  input.set_name(path);
  input.set_is_pattern(is_pattern);
}

}  // namespace

void DiskInputs::add_files_of(TaskId vertex, bool are_exact, std::vector<Dependency>& inputs) const {
  const Workflow& workflow = results_->workflow();
  for (const FileId id : workflow.own_inputs(vertex)) {
    const File& file = workflow.files[id];
    if (is_node_local(file.path)) continue;
    if (!file.writer) {
      const bool holds_outputs = file.path == "." || is_within(results_->workspace().folder, file.path);
      add_input(holds_outputs ? Dependency::OTHER_MATCHES : Dependency::INPUT, file.path, file.is_pattern,
                inputs);
    } else if (file.is_pattern || !(*ends_)[*file.writer].has_succeeded()) {
      continue;
    } else if (!results_->is_known_by_writer(file)) {
      add_input(Dependency::INPUT, file.path, false, inputs);
    } else if (const results::Result* const result = are_exact ? results_->latest(*file.writer) : nullptr) {
      const files::Output* const output = output_in(*result, file.path);
      if (output != nullptr && output->is_folder())
        add_input(Dependency::OTHER_MATCHES, file.path, false, inputs);
    }
  }
}

std::vector<Dependency> DiskInputs::of(TaskId task) {
  const Workflow& workflow = results_->workflow();
  const Task& own = workflow.tasks[task];
  std::vector<Dependency> inputs;
  if (own.role == Role::sweep || own.role == Role::subworkflow_end) return inputs;
  add_files_of(task, own.declared_inputs.empty(), inputs);
  for (const Edge& edge : workflow.graph.parents(task)) {
    if (!workflow.graph.is_join(edge.parent) || workflow.graph.is_plain()) continue;
    const std::vector<FileId>& files = workflow.own_inputs(edge.parent);
    if (files.empty() || plain_joins_.contains({files.front(), files.size()})) continue;
    add_files_of(edge.parent, false, inputs);
    if (std::ranges::all_of(files,
                            [&](FileId file) { return results_->is_known_by_writer(workflow.files[file]); }))
      plain_joins_.emplace(files.front(), files.size());
  }
  for (const DeclaredInput& input : own.declared_inputs) {
    if (!is_node_local(input.path))
      add_input(Dependency::OTHER_MATCHES, input.path, input.is_pattern, inputs);
  }

  // The sub-workflow's own file is left out, because every resume reads it again.
  const auto expansion = workflow.expansions.find(task);
  std::set<std::pair<int, std::string>> seen;
  if (expansion != workflow.expansions.end())
    seen.emplace(Dependency::INPUT, expansion->second.sources.front().path);
  if (inputs.size() + seen.size() > 1)
    std::erase_if(inputs,
                  [&](const Dependency& input) { return !seen.emplace(input.kind(), input.name()).second; });
  return inputs;
}

bool DiskInputs::is_output_file(const std::string& path) {
  const TaskResults::Writers& writers = results_->writers_of(path);
  const auto owner = results_->record().owner_of(path);
  if (!owner)
    return !writers.outer.empty() || !writers.updaters.empty() ||
           (!writers.makers.empty() && !results_->disk().stat(path).value_or(FileInfo{}).is_folder());
  // Only a plain file has a recorded time. A folder does not count, as the user may have files in it.
  const bool is_declared =
      !writers.makers.empty() || !writers.updaters.empty() || results_->task_of(*owner->result);
  return owner->file->modified() != 0 && is_declared;
}

DiskInputs::Names DiskInputs::other_names_in(const std::string& folder) {
  return listings_.get(folder, [&](std::size_t& count) {
    std::vector<std::string> names = results_->disk().names_in(folder.empty() ? "." : folder);
    count = names.size();
    std::erase_if(names, [&](const std::string& name) {
      const std::string path = path_in(folder, name);
      return is_log_of_runs(path) || is_output_file(path);
    });
    std::ranges::sort(names);
    return std::make_shared<const std::vector<std::string>>(std::move(names));
  });
}

std::vector<std::string> DiskInputs::other_matches_of(const std::string& pattern, std::size_t& count) {
  const auto names_in = [&](const std::string& folder, std::string_view prefix) {
    const Names all = other_names_in(folder);
    std::vector<std::string> names;
    for (auto name = std::ranges::lower_bound(*all, prefix, std::less<>());
         name != all->end() && name->starts_with(prefix); ++name)
      names.push_back(*name);
    count += names.size();
    return names;
  };
  const auto is_folder = [&](const std::string& path, bool follows_link) {
    const auto info = results_->disk().stat(path);
    return info && info->is_folder() && (follows_link || !info->is_link);
  };
  return find_matches(pattern, {names_in, [](const std::string&) { return true; }, is_folder});
}

FileDigests::Version DiskInputs::version_of_others(const Dependency& input) {
  return versions_.get(input.name(), [&](std::size_t& count) {
    std::vector<std::string> paths =
        input.is_pattern() ? other_matches_of(input.name(), count) : std::vector{input.name()};
    std::erase_if(paths, [&](const std::string& path) { return is_output_file(path); });
    std::vector<FoundFile> found;
    std::unordered_set<std::uint64_t> entered;
    for (std::size_t next = 0; next < paths.size(); ++next, ++count) {
      const std::string path = paths[next];
      const auto info = results_->disk().stat(path);
      if (info && !info->is_folder()) found.push_back({path, *info});
      if (!info || !info->is_folder() || !entered.insert(info->inode).second) continue;
      const Names names = other_names_in(path);
      for (const std::string& name : *names) paths.push_back(path_in(path, name));
    }
    return results_->digests().version_of(found);
  });
}

}  // namespace weft
