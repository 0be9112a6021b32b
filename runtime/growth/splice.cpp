#include "runtime/growth/splice.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/growth/fragment_linker.hpp"
#include "runtime/growth/recall_queue.hpp"
#include "runtime/growth/rewiring.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/costs.hpp"

namespace weft {
namespace {

/// Gives the step without its command and needs, for a task that only reads or waits.
Step without_command(Step step) {
  step.command = {};
  step.needs = {};
  step.nodes = 1;
  step.constraint = {};
  step.batch = nullptr;
  if (!step.rules().resources.empty() || !step.partitions().empty() ||
      step.rules().capture == Capture::driver) {
    Rules rules = step.rules();
    if (std::exchange(rules.capture, Capture::none) == Capture::driver)
      rules.overrules_failures = rules.takes_no_core = false;
    rules.partitions.clear();
    rules.resources.clear();
    step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  }
  step.estimate = {.at_unit_speed = kLaunchCost,
                   .scenarios = step.estimate.scenarios,
                   .are_scenarios_guessed = step.estimate.are_scenarios_guessed};
  return step;
}

/// Equal steps in the sub-workflows of a sweep's members become one step, so that they share what is learned.
bool are_alike(const Step& one, const Step& other) {
  const auto traits = [](const Step& step) {
    const Rules& rules = step.rules();
    return std::tuple(step.file_hash, step.command, step.needs, step.estimate.at_unit_speed,
                      step.estimate.by_place, step.nodes, step.constraint, step.timeout, step.retries,
                      step.env, rules.resources, rules.dag_part, rules.setup ? rules.setup->folder : "",
                      rules.most_at_once ? rules.category : "");
  };
  return traits(one) == traits(other);
}

/// Adds fragments to a workflow in rounds. The graph is only rebuilt by `finish`.
class Splicer {
 public:
  explicit Splicer(Workflow& whole)
      : whole_(&whole), graph_(whole), linker_(whole, graph_), rewiring_(whole, graph_) {
    for (const StepId step : whole.steps.ids())
      latest_steps_[{whole.steps[step].name, whole.steps[step].command == Command()}] = step;
    for (const auto& [task, expansion] : whole.expansions) {
      if (!expansion.wanted.empty()) waiting_sweeps_.push_back(task);
    }
  }

  /// None of the readers may wait for another.
  void begin_round(const std::vector<RecallQueue::Entry>& entries) {
    graph_.settle();
    for (const RecallQueue::Entry& entry : entries) retire_last_iteration(entry.request.task);
    linker_.begin_round(std::exchange(superseded_, {}));
  }

  void end_round() {
    std::erase_if(waiting_sweeps_, [&](TaskId task) {
      return !whole_->expansions.contains(task) || whole_->tasks[task].is_past;
    });
    std::move(rewiring_).apply(waiting_sweeps_);
    rewiring_ = Rewiring(*whole_, graph_);
  }

  /// If it throws, it has changed nothing.
  void add(Fragment fragment) {
    const FragmentLinks links = linker_.link(fragment);
    const auto first_task = static_cast<TaskId>(whole_->tasks.size());
    const auto first_file = static_cast<FileId>(whole_->files.size());
    const std::vector<TaskId> heads = fragment.heads();
    whole_->text_bytes += fragment.text_bytes();
    number_outputs(fragment.files());
    std::vector<TaskId> joins;
    joins.reserve(fragment.joined_inputs().size());
    for (const std::vector<FileId>& inputs : fragment.joined_inputs())
      joins.push_back(graph_.add_join(new_ids(inputs)));
    Fragment::Numbered added = std::move(fragment).number_from(first_task, joins);
    for (const File& file : added.files) {
      if (file.writer) whole_->files.add(file);
    }
    for (std::size_t edge = 0; edge < added.wiring.edges.size(); ++edge)
      graph_.add(added.wiring.edges[edge], added.wiring.edge_kinds[edge]);
    const TaskId reader = heads.front();
    const EndEdges end_edges = edges_to_end_task(added, reader);
    std::map<TaskId, std::vector<TaskId>> members = add_tasks(added, links);
    if (whole_->tasks[reader].role != Role::sweep) members[reader] = {add_end_task(reader, end_edges, links)};
    for (const TaskId head : heads) {
      if (whole_->tasks[head].role == Role::sweep) hand_outputs_to_members(head, members[head]);
      for (const TaskId other : heads) rewiring_.follow(head, other);
      rewiring_.replace_parent(head, std::move(members[head]));
      mark_expanded(head);
    }
    linker_.note_new(first_task, first_file);
  }

  void finish() && { std::move(graph_).finish(); }

 private:
  /// Each task of a sub-workflow, with the kinds of its edge to the end task.
  using EndEdges = std::vector<std::pair<TaskId, EdgeKinds>>;

  void supersede(const std::vector<FileId>& outputs) {
    for (const FileId output : outputs) whole_->files[output].is_superseded = true;
    superseded_.insert(superseded_.end(), outputs.begin(), outputs.end());
  }

  /// Marks the tasks and outputs of the iteration that `end_task` ends as past.
  void retire_last_iteration(TaskId end_task) {
    for (std::vector<TaskId> unvisited{end_task}; !unvisited.empty();) {
      const TaskId around = unvisited.back();
      unvisited.pop_back();
      if (whole_->tasks[around].role != Role::subworkflow_end) continue;
      for (const auto& [edge, kinds] : graph_.parents(around)) {
        if (!kinds.has_any(EdgeKind::part) || std::exchange(whole_->tasks[edge.parent].is_past, true))
          continue;
        supersede(whole_->tasks[edge.parent].outputs);
        unvisited.push_back(edge.parent);
      }
    }
  }

  std::vector<FileId> new_ids(std::vector<FileId> own) const {
    for (FileId& file : own) file = new_files_[file];
    return own;
  }

  StepId add_step(Step step) {
    const auto [latest, is_first] = latest_steps_.try_emplace({step.name, step.command == Command()});
    if (is_first || !are_alike(whole_->steps[latest->second], step))
      latest->second = whole_->steps.add(std::move(step));
    return latest->second;
  }

  void number_outputs(const IdVector<FileId, File>& own) {
    new_files_ = IdVector<FileId, FileId>(own.size());
    std::size_t next = whole_->files.size();
    for (const FileId id : own.ids()) {
      if (own[id].writer) new_files_[id] = static_cast<FileId>(next++);
    }
  }

  /// Connects an input that comes from outside the fragment. The head has already waited for the writers and
  /// checked how they ended, so the new edges only give order. The exception is a writer that the head could
  /// do without but this task needs.
  void read_from_outside(TaskId task, const File& input, const std::vector<FileId>& outer, TaskId head,
                         std::vector<FileId>& inputs) {
    if (outer.empty()) {
      const auto [known, is_new] = plain_inputs_.try_emplace(input.path);
      if (is_new) known->second = whole_->files.add(input);
      return inputs.push_back(known->second);
    }
    for (const FileId file : outer) {
      const Edge edge = edge_for(whole_->files[file], task);
      const EdgeKinds to_head = graph_.kinds_between(edge.parent, head).value_or(kOrderOnly);
      const bool is_needed = outer.size() == 1 && !input.is_pattern &&
                             whole_->tasks[head].role == Role::sweep &&
                             (to_head == EdgeKind::some_input || to_head == EdgeKind::spare_input);
      graph_.add(edge, is_needed ? EdgeKind::input : kOrderOnly);
      inputs.push_back(file);
    }
  }

  /// Completes the task's `declared_inputs`, now that the writers outside its fragment are known.
  void declare_outer_inputs(const Fragment::Numbered& own, TaskId head, const FragmentLinks& links,
                            Task& task) const {
    const bool has_inner = !task.declared_inputs.empty();
    bool is_exact = !has_inner;
    for (const FileId input : task.inputs) {
      const File& file = own.files[input];
      if (file.writer) {
        if (!has_inner) task.declared_inputs.push_back({file.path});
      } else if (const std::vector<FileId>& outer = links.outer_inputs.at({head, input}); !outer.empty()) {
        task.declared_inputs.push_back({file.path, file.is_pattern});
        is_exact &= whole_->files[outer.front()].path == file.path;
      }
    }
    if (is_exact) task.declared_inputs = {};
  }

  /// Gives the new tasks, grouped by their head.
  std::map<TaskId, std::vector<TaskId>> add_tasks(Fragment::Numbered& own, const FragmentLinks& links) {
    IdVector<StepId, StepId> steps;
    for (Step& step : own.steps) steps.add(add_step(std::move(step)));
    std::map<TaskId, std::vector<TaskId>> members;
    for (auto& [id, head, task, is_recoverable] : own.members) {
      declare_outer_inputs(own, head, links, task);
      for (const FileId input : std::exchange(task.inputs, {}))
        own.files[input].writer ? task.inputs.push_back(new_files_[input])
                                : read_from_outside(id, own.files[input],
                                                    links.outer_inputs.at({head, input}), head, task.inputs);
      sort_and_drop_repeats(task.inputs);
      task.outputs = new_ids(std::move(task.outputs));
      task.step = steps[task.step];
      members[head].push_back(whole_->tasks.add(std::move(task)));
      graph_.add({head, id}, EdgeKind::head);
    }
    for (auto& [task, expansion] : own.expansions) {
      expansion.wanted = new_ids(std::move(expansion.wanted));
      if (!expansion.wanted.empty()) waiting_sweeps_.push_back(task);
      whole_->expansions.emplace(task, std::move(expansion));
    }
    return members;
  }

  void hand_outputs_to_members(TaskId sweep_task, const std::vector<TaskId>& members) {
    const std::vector<FileId>& placeholders = whole_->tasks[sweep_task].outputs;
    for (std::size_t position = 0; position < placeholders.size(); ++position) {
      std::vector<FileId> outputs;
      for (const TaskId member : members) {
        const std::vector<FileId>& own = whole_->tasks[member].outputs;
        outputs.push_back(own[std::min(position, own.size() - 1)]);
      }
      rewiring_.replace_file(placeholders[position], std::move(outputs));
    }
  }

  /// Points the readers of `old` to the sub-workflow's own files. `old` is a node-local output, or an output
  /// of the previous iteration.
  void hand_over_local(FileId old, const FragmentLinks& links) {
    std::vector<FileId> providers;
    for (const auto& [path, files] : links.promises) {
      if (overlap(path, whole_->files[old].path))
        std::ranges::copy(new_ids(files), std::back_inserter(providers));
    }
    rewiring_.replace_file(old, std::move(providers));
  }

  /// A sub-workflow is skipped if the writers of its outputs are, and succeeds if a handler recovers from a
  /// failure in it.
  EndEdges edges_to_end_task(const Fragment::Numbered& own, TaskId start_task) const {
    const auto is_declared = [&](FileId file) {
      return std::ranges::any_of(whole_->tasks[start_task].outputs, [&](FileId outer) {
        return whole_->files[outer].path == own.files[file].path;
      });
    };
    EndEdges edges;
    for (const Fragment::Numbered::Member& part : own.members) {
      const bool writes_output =
          !whole_->rules_of(start_task).loops() && std::ranges::any_of(part.task.outputs, is_declared);
      edges.emplace_back(part.id, EdgeKind::part | (writes_output ? EdgeKind::some_input : kOrderOnly) |
                                      (part.is_recoverable ? EdgeKind::recovered : kOrderOnly));
    }
    return edges;
  }

  TaskId add_end_task(TaskId start_task, const EndEdges& parts, const FragmentLinks& links) {
    const TaskId id = whole_->tasks.add(whole_->tasks[start_task]);
    Task& end_task = whole_->tasks[id];
    Task& expanded = whole_->tasks[start_task];
    end_task.role = Role::subworkflow_end;
    end_task.step = add_step(without_command(whole_->step_of(start_task)));
    end_task.inputs.clear();
    end_task.declared_inputs.clear();
    std::erase_if(end_task.outputs, [&](FileId file) { return is_node_local(whole_->files[file].path); });
    std::erase_if(expanded.outputs, [&](FileId file) { return !is_node_local(whole_->files[file].path); });
    for (const FileId output : end_task.outputs) whole_->files[output].writer = id;
    for (const FileId output : expanded.outputs) hand_over_local(output, links);
    for (const auto& [part, edge_kinds] : parts) graph_.add({part, id}, edge_kinds);
    graph_.add({start_task, id}, EdgeKind::input);
    if (whole_->rules_of(id).loops()) prepare_next_iteration(start_task, id, links);
    expanded.name = whole_->name_once_read(start_task);
    return id;
  }

  /// Gives the end task every input that `until` or the next iteration may need.
  void prepare_next_iteration(TaskId start_task, TaskId end_task, const FragmentLinks& links) {
    std::vector<FileId>& inputs = whole_->tasks[end_task].inputs;
    for (const FileId file : graph_.inputs_of(start_task))
      whole_->files[file].is_superseded ? hand_over_local(file, links) : inputs.push_back(file);
    std::erase_if(whole_->tasks[start_task].inputs,
                  [&](FileId file) { return whole_->files[file].is_superseded; });
    for (const auto& [path, files] : links.promises)
      std::ranges::copy(new_ids(files), std::back_inserter(inputs));
    sort_and_drop_repeats(inputs);
    for (const FileId file : inputs) {
      if (whole_->files[file].writer) graph_.add(edge_for(whole_->files[file], end_task), kOrderOnly);
    }
    DeferredExpansion next = whole_->expansions.at(start_task);
    ++next.iteration;
    whole_->expansions.emplace(end_task, std::move(next));
  }

  void mark_expanded(TaskId head) {
    const StepId step = add_step(without_command(whole_->step_of(head)));
    Task& task = whole_->tasks[head];
    task.step = step;
    task.is_expanded = true;
    supersede(std::exchange(task.outputs, {}));
    whole_->expansions.erase(head);
  }

  Workflow* whole_;
  GraphDraft graph_;
  FragmentLinker linker_;
  Rewiring rewiring_;
  /// The outputs that were superseded since the round began.
  std::vector<FileId> superseded_;
  /// The sweeps whose members may read the outputs of other tasks.
  std::vector<TaskId> waiting_sweeps_;
  /// The key is the step's name, and whether it has no command.
  std::map<std::pair<std::string, bool>, StepId> latest_steps_;
  std::unordered_map<std::string, FileId> plain_inputs_;
  /// The ids in the whole workflow of the outputs of the fragment that is being added.
  IdVector<FileId, FileId> new_files_;
};

std::string why_empty(const DeferredExpansion& expansion, const ExpansionInput& expansion_input) {
  for (std::size_t index = 0; index < expansion_input.size(); ++index) {
    const Source& source = expansion.sources[index];
    if (source.kind == Source::Kind::glob && expansion_input[index].empty())
      return fmt::format("no file matches '{}'", source.path);
  }
  return "its table has no rows";
}

/// Removes and gives the requests whose tasks descend from another request's task, as can happen with `join:
/// any` or `wait`. They must be spliced later, into the graph that the ancestor's expansion leaves.
std::vector<ExpansionRequest> take_descendants(const Graph& graph, std::vector<ExpansionRequest>& requests) {
  if (requests.size() == 1) return {};
  PerTask<bool> is_reader(graph.vertex_count());
  for (const ExpansionRequest& request : requests) is_reader[request.task] = true;
  PerTask<bool> descends(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    if (!is_reader[vertex] && !descends[vertex]) continue;
    for (const Arc arc : graph.children(vertex)) descends[arc.child] = true;
  }
  const auto later = std::ranges::stable_partition(
      requests, [&](const ExpansionRequest& request) { return !descends[request.task]; });
  std::vector<ExpansionRequest> taken(std::make_move_iterator(later.begin()),
                                      std::make_move_iterator(later.end()));
  requests.erase(later.begin(), later.end());
  return taken;
}

RecallQueue::Added carry_out(Workflow& whole, ExpansionRequest& request, const Admit& admit, Splicer& splicer,
                             Splicing& result) try {
  const TaskId reader = request.task;
  RecallQueue::Added added;
  // If the task has no expansion left, it was expanded with the sweep that it follows.
  if (whole.expansions.contains(reader)) {
    Fragment fragment(whole, reader, request.expansion_input);
    if (fragment.tasks().empty()) {
      result.refused.push_back(
          {reader, Outcome::declined, why_empty(whole.expansions.at(reader), request.expansion_input)});
      return added;
    }
    fragment.admit(admit);
    const std::vector<TaskId> heads = fragment.heads();
    const auto first = static_cast<TaskId>(whole.tasks.size());
    added.groups = fragment.expansions_in_order(first);
    splicer.add(std::move(fragment));
    if (whole.tasks[reader].role != Role::sweep && whole.rules_of(reader).loops())
      added.end_of_iteration = static_cast<TaskId>(whole.tasks.size() - 1);
    result.fragments.push_back(first);
    result.expanded.insert(result.expanded.end(), heads.begin(), heads.end());
  }
  result.taken.push_back({reader, std::move(request.expansion_input)});
  return added;
} catch (const InputError& mistake) {
  result.refused.push_back({request.task, Outcome::bad_workflow, mistake.what()});
  return {};
}

void splice_together(Workflow& whole, RecallQueue queue, const Admit& admit, Splicing& result) {
  Splicer splicer(whole);
  for (auto round = queue.take_round(); !round.empty(); round = queue.take_round()) {
    splicer.begin_round(round);
    for (RecallQueue::Entry& entry : round)
      queue.on_done(entry, carry_out(whole, entry.request, admit, splicer, result));
    splicer.end_round();
  }
  std::move(splicer).finish();
}

}  // namespace

Splicing splice(Workflow& whole, std::vector<ExpansionRequest> requests, const Admit& admit,
                const Recall& recall) {
  Splicing result;
  while (!requests.empty() && !whole.expansions.empty()) {
    std::vector<ExpansionRequest> later = take_descendants(whole.graph, requests);
    splice_together(whole, RecallQueue(whole, recall, std::exchange(requests, std::move(later))), admit,
                    result);
  }
  // Any that remain were expanded with the sweep that they follow.
  std::ranges::move(requests, std::back_inserter(result.taken));
  return result;
}

}  // namespace weft
