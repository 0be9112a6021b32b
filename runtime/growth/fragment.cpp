#include "runtime/growth/fragment.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/expand/file_index.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/workflow/workflow_yaml.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

bool has_variable(const Variables& variables, const std::string& name) {
  return std::ranges::count(variables, name, &Variables::value_type::first) > 0;
}

void set_variable(Variables& variables, const std::string& name, std::string value) {
  std::erase_if(variables, [&](const auto& variable) { return variable.first == name; });
  variables.emplace_back(name, std::move(value));
}

std::shared_ptr<const Origin> origin_of_sub_workflow(const Workflow& whole, TaskId reader,
                                                     const std::string& bytes) {
  const DeferredExpansion& expansion = whole.expansions.at(reader);
  const Task& task = whole.tasks[reader];
  const Step& step = whole.step_of(reader);
  const std::string& path = expansion.sources.front().path;
  Origin origin = *expansion.origin;
  if (++origin.depth > limits::kDepth)
    throw FileError(origin.source, step.line,
                    fmt::format("'{}' is past the limit of {} nested sub-workflows; does it include itself?",
                                path, limits::kDepth));
  if (is_node_local(task.dir))
    throw FileError(origin.source, step.line, "a sub-workflow's folder cannot be node-local");
  origin.text = std::make_shared<const std::string>(formats::InputText(bytes, path).view());
  origin.source = path;
  if (!task.dir.empty() || !is_node_local(path))
    origin.folder = (task.dir.empty() ? origin.root / path : origin.root / task.dir / "")
                        .lexically_normal()
                        .parent_path();
  origin.task_prefix = whole.name_once_read(reader);
  origin.step_prefix = step.name + '/';
  for (const Variables* variables : {&step.env, &task.variables}) {
    for (const auto& [name, value] : *variables) set_variable(origin.inherited, name, value);
  }
  set_variable(origin.inherited, "WEFT_FOLDER", origin.folder);
  if (step.rules().loops())
    set_variable(origin.inherited, "WEFT_ITERATION", std::to_string(expansion.iteration));
  return std::make_shared<const Origin>(std::move(origin));
}

/// Gives the sweep, and then all the sweeps that follow it directly or indirectly.
std::vector<TaskId> chain_from(const Workflow& whole, TaskId leader) {
  std::vector<TaskId> chain{leader};
  for (std::size_t next = 0; next < chain.size(); ++next) {
    for (const TaskId follower : whole.expansions.at(chain[next]).followers) {
      if (whole.expansions.contains(follower) && std::ranges::count(chain, follower) == 0)
        chain.push_back(follower);
    }
  }
  return chain;
}

/// Gives the fragment's steps and tasks their sub-workflow's prefix and variables.
void rename(Workflow& fragment, const Origin& origin) {
  std::size_t added_to_each = origin.task_prefix.size();
  for (const auto& [name, value] : origin.inherited) added_to_each += name.size() + value.size();
  fragment.text_bytes += added_to_each * fragment.tasks.size();
  if (fragment.text_bytes > limits::kTextBytes)
    throw FileError(fragment.source, 1, "the workflow is " + limits::past_text());
  const std::size_t file_hash = std::hash<std::string>()(*origin.text);
  for (Step& step : fragment.steps) {
    step.name = origin.step_prefix + step.name;
    step.file_hash = file_hash;
    if (!step.unusual_rules) continue;
    Rules rules = step.rules();
    rules.category = origin.task_prefix + rules.category;
    if (rules.setup && origin.folder != origin.root) rules.setup->folder = origin.folder;
    step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  }
  for (Task& task : fragment.tasks) {
    task.name = origin.task_prefix + task.name;
    for (const auto& variable : origin.inherited) {
      if (!has_variable(task.variables, variable.first) &&
          !has_variable(fragment.steps[task.step].env, variable.first))
        task.variables.push_back(variable);
    }
  }
}

/// Makes the fragment's paths relative to the outermost workflow's folder.
void rebase(Workflow& fragment, const Origin& origin) {
  if (origin.folder == origin.root) return;
  const formats::FileIndex outermost(fragment.files, origin.root);
  const auto move = [&](std::string& path) {
    if (!is_node_local(path)) path = outermost.normalize(origin.folder / path);
  };
  for (File& file : fragment.files) move(file.path);
  for (auto& [task, expansion] : fragment.expansions) {
    for (Source& source : expansion.sources) move(source.path);
  }
  for (Task& task : fragment.tasks) {
    for (DeclaredInput& input : task.declared_inputs) move(input.path);
    for (NamedFiles& named : task.named_files) {
      for (DeclaredInput& file : named.paths) move(file.path);
    }
    if (task.role != Role::subworkflow_start || !task.dir.empty()) move(task.dir);
  }
}

/// Makes a glob's matches relative to the folder of the file that has the glob.
ExpansionInput relative_to_own_file(ExpansionInput expansion_input, const DeferredExpansion& expansion) {
  const Origin& origin = *expansion.origin;
  for (std::size_t index = 0; index < expansion_input.size() && origin.folder != origin.root; ++index) {
    const Source& source = expansion.sources.at(index);
    if (source.kind != Source::Kind::glob || is_node_local(source.path)) continue;
    for (const std::string& match : split(std::exchange(expansion_input[index], {}), '\0'))
      expansion_input[index] += (origin.root / match).lexically_relative(origin.folder).native() + '\0';
  }
  return expansion_input;
}

}  // namespace

Fragment::Fragment(const Workflow& whole, TaskId reader, const ExpansionInput& expansion_input)
    : heads_(chain_from(whole, reader)) {
  const DeferredExpansion& expansion = whole.expansions.at(reader);
  if (expansion_input.size() != expansion.sources.size())
    throw InputError("what was read does not fit the task");
  std::shared_ptr<const Origin> origin = expansion.origin;
  if (whole.tasks[reader].role == Role::sweep) {
    std::set<std::string_view> steps;
    for (const TaskId head : heads_)
      steps.insert(std::string_view(whole.step_of(head).name).substr(origin->step_prefix.size()));
    own_ = formats::parse_sweeps(origin, steps, relative_to_own_file(expansion_input, expansion));
  } else {
    origin = origin_of_sub_workflow(whole, reader, expansion_input.front());
    own_ =
        origin->read_part ? origin->read_part(origin, expansion_input) : formats::parse_sub_workflow(origin);
  }
  rename(own_, *origin);
  rebase(own_, *origin);
  for (const Step& step : own_.steps) {
    const auto head =
        std::ranges::find(heads_, step.name, [&](TaskId any) { return whole.step_of(any).name; });
    head_of_.add(head == heads_.end() ? reader : *head);
  }
}

const std::string& Fragment::writer_of(const File& output) const {
  return own_.tasks[output.writer.value_or(TaskId{})].name;
}

std::vector<std::vector<TaskId>> Fragment::expansions_in_order(TaskId first) const {
  std::vector<std::vector<TaskId>> groups;
  if (own_.expansions.empty()) return groups;
  PerTask<std::size_t> groups_needed(own_.graph.vertex_count());
  for (const TaskId vertex : own_.graph.order()) {
    std::size_t& count = groups_needed[vertex];
    for (const Edge& edge : own_.graph.parents(vertex)) count = std::max(count, groups_needed[edge.parent]);
    if (!own_.expansions.contains(vertex)) continue;
    if (count == groups.size()) groups.emplace_back();
    groups[count++].push_back(TaskId{index_of(first) + index_of(vertex)});
  }
  return groups;
}

Fragment::Numbered Fragment::number_from(TaskId first, const std::vector<TaskId>& joins) && {
  const Graph& graph = own_.graph;
  const auto in_whole = [&](TaskId own) {
    return graph.is_join(own) ? joins[graph.number_of_join(own)] : TaskId{index_of(first) + index_of(own)};
  };
  const auto recovers = [&](Arc arc) {
    const TaskId handler = graph.is_join(arc.child) ? graph.children(arc.child).front().child : arc.child;
    return own_.rules_of(handler).recovers_from(graph.edge_kinds(graph.edge(arc)));
  };
  Numbered numbered{.files = std::move(own_.files)};
  for (File& file : numbered.files) {
    if (file.writer) file.writer = in_whole(*file.writer);
  }
  for (const Edge& edge : graph.edges())
    numbered.wiring.add({in_whole(edge.parent), in_whole(edge.child), edge.all, edge.local},
                        graph.edge_kinds(edge));
  for (const TaskId id : own_.tasks.ids()) {
    numbered.members.push_back({.id = in_whole(id),
                                .head = head_of(own_.tasks[id]),
                                .is_recoverable = std::ranges::any_of(graph.children(id), recovers)});
  }
  for (const TaskId id : own_.tasks.ids()) numbered.members[index_of(id)].task = std::move(own_.tasks[id]);
  for (auto& [task, expansion] : own_.expansions) {
    for (TaskId& follower : expansion.followers) follower = in_whole(follower);
    numbered.expansions.emplace(in_whole(task), std::move(expansion));
  }
  numbered.steps = std::move(own_.steps);
  return numbered;
}

std::string root_folder_of(const Workflow& whole) { return whole.expansions.begin()->second.origin->root; }

}  // namespace weft
