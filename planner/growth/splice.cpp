#include "weft/growth/splice.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/growth/fitting.hpp"
#include "weft/growth/rewiring.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/input_error.hpp"

namespace weft {
namespace {

void retire_last_turn(Workflow& whole, TaskId closer) {
  for (std::vector<TaskId> unvisited{closer}; !unvisited.empty();) {
    const TaskId around = unvisited.back();
    unvisited.pop_back();
    for (const Edge& edge : whole.graph.parents(around)) {
      if (!has(whole.graph.ties(edge), tie::kPart) || std::exchange(whole.tasks[edge.parent].is_past, true))
        continue;
      for (const FileId output : whole.tasks[edge.parent].outputs) whole.files[output].is_superseded = true;
      unvisited.push_back(edge.parent);
    }
  }
}

/// For a task that only reads, or waits.
Step light_version_of(Step step) {
  step.command = {};
  step.needs = {};
  step.nodes = 1;
  step.constraint.features.clear();
  step.batch = nullptr;
  step.estimate = {.at_unit_speed = kLaunchCost,
                   .courses = step.estimate.courses,
                   .are_courses_guessed = step.estimate.are_courses_guessed};
  return step;
}

/// The same step of two members' sub-workflows is one, so that each learns from the other.
bool are_alike(const Step& one, const Step& other) {
  const auto traits = [](const Step& step) {
    const Rules& rules = step.rules();
    return std::tuple(step.file_hash, step.command, step.needs, step.estimate.at_unit_speed,
                      rules.setup ? rules.setup->folder : "", rules.most_at_once ? rules.category : "");
  };
  return traits(one) == traits(other);
}

class Splicer {
 public:
  explicit Splicer(Workflow& whole) : whole_(&whole), fitter_(whole), rewiring_(whole) {
    for (const StepId step : whole.steps.ids())
      latest_steps_[{whole.steps[step].name, whole.steps[step].command == Command()}] = step;
  }

  /// Throws before it changes anything.
  void add(Piece piece) {
    const Fit fit = fitter_.fit(piece);
    first_task_ = static_cast<TaskId>(whole_->tasks.size());
    const auto first_file = static_cast<FileId>(whole_->files.size());
    add_files(piece.workflow);
    add_edges(piece);
    const TaskId reader = piece.heads.front();
    const PerTask<Ties> ties = ties_to_closer(piece.workflow, reader);
    std::map<TaskId, std::vector<TaskId>> members = add_tasks(piece, fit);
    if (whole_->tasks[reader].role != Role::lister) members[reader] = {add_closer(reader, ties, fit)};
    for (const TaskId head : piece.heads) {
      if (whole_->tasks[head].role == Role::lister) hand_outputs_to_members(head, members[head]);
      for (const TaskId other : piece.heads) rewiring_.follow(head, other);
      rewiring_.succeed(head, std::move(members[head]));
      spend(head);
    }
    fitter_.note_new(first_task_, first_file);
  }

  void finish() && { std::move(rewiring_).finish(); }

 private:
  TaskId new_id(TaskId own) const { return TaskId{index_of(first_task_) + index_of(own)}; }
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

  void add_files(const Workflow& own) {
    new_files_ = IdVector<FileId, FileId>(own.files.size());
    for (const FileId id : own.files.ids()) {
      File file = own.files[id];
      if (!file.writer) continue;
      file.writer = new_id(*file.writer);
      new_files_[id] = whole_->files.add(std::move(file));
    }
  }

  void add_edges(const Piece& piece) {
    const Graph& graph = piece.workflow.graph;
    std::vector<TaskId> joins;
    joins.reserve(piece.workflow.joined_inputs.size());
    for (const std::vector<FileId>& inputs : piece.workflow.joined_inputs)
      joins.push_back(rewiring_.add_join(new_ids(inputs)));
    const auto vertex = [&](TaskId own) {
      return graph.is_join(own) ? joins[graph.number_of_join(own)] : new_id(own);
    };
    for (const Edge& edge : graph.edges())
      rewiring_.add({vertex(edge.parent), vertex(edge.child), edge.all, edge.local}, graph.ties(edge));
  }

  /// The head has waited for the writers, and has borne whatever became of them, unless it skipped one that
  /// this task needs.
  void read_from_outside(TaskId task, const File& input, const std::vector<FileId>& outer, TaskId head,
                         std::vector<FileId>& inputs) {
    if (outer.empty()) {
      const auto [known, is_new] = plain_inputs_.try_emplace(input.path);
      if (is_new) known->second = whole_->files.add(input);
      return inputs.push_back(known->second);
    }
    for (const FileId file : outer) {
      const Edge edge = edge_for(whole_->files[file], task);
      const Edge* const to_head = whole_->graph.find_edge(edge.parent, head);
      const bool is_needed = outer.size() == 1 && !input.is_pattern && to_head != nullptr &&
                             whole_->graph.ties(*to_head) == tie::kSomeInput;
      rewiring_.add(edge, is_needed && whole_->tasks[head].role == Role::lister ? tie::kInput : tie::kNone);
      inputs.push_back(file);
    }
  }

  /// Completes the task's `declared_inputs`, now that the writers outside its piece are known.
  void declare_outer_inputs(const Workflow& own, TaskId head, const Fit& fit, Task& task) const {
    const bool has_inner = !task.declared_inputs.empty();
    bool is_exact = !has_inner;
    for (const FileId input : task.inputs) {
      const File& file = own.files[input];
      if (file.writer) {
        if (!has_inner) task.declared_inputs.push_back({file.path});
      } else if (const std::vector<FileId>& outer = fit.outer_inputs.at({head, input}); !outer.empty()) {
        task.declared_inputs.push_back({file.path, file.is_pattern});
        is_exact &= whole_->files[outer.front()].path == file.path;
      }
    }
    if (is_exact) task.declared_inputs = {};
  }

  /// Gives them by head.
  std::map<TaskId, std::vector<TaskId>> add_tasks(Piece& piece, const Fit& fit) {
    Workflow& own = piece.workflow;
    IdVector<StepId, StepId> steps;
    for (Step& step : own.steps) steps.add(add_step(std::move(step)));
    std::map<TaskId, std::vector<TaskId>> members;
    for (const TaskId id : own.tasks.ids()) {
      Task task = std::move(own.tasks[id]);
      const TaskId head = piece.head_of[task.step];
      declare_outer_inputs(own, head, fit, task);
      for (const FileId input : std::exchange(task.inputs, {}))
        own.files[input].writer ? task.inputs.push_back(new_files_[input])
                                : read_from_outside(new_id(id), own.files[input],
                                                    fit.outer_inputs.at({head, input}), head, task.inputs);
      sort_and_drop_repeats(task.inputs);
      task.outputs = new_ids(std::move(task.outputs));
      task.step = steps[task.step];
      members[head].push_back(whole_->tasks.add(std::move(task)));
      rewiring_.add({head, new_id(id)}, tie::kHead);
    }
    for (auto& [task, opening] : own.openings) {
      for (TaskId& follower : opening.followers) follower = new_id(follower);
      opening.wanted = new_ids(std::move(opening.wanted));
      whole_->openings.emplace(new_id(task), std::move(opening));
    }
    return members;
  }

  void hand_outputs_to_members(TaskId lister, const std::vector<TaskId>& members) {
    const std::vector<FileId>& stand_ins = whole_->tasks[lister].outputs;
    for (std::size_t position = 0; position < stand_ins.size(); ++position) {
      std::vector<FileId> outputs;
      for (const TaskId member : members) {
        const std::vector<FileId>& own = whole_->tasks[member].outputs;
        outputs.push_back(own[std::min(position, own.size() - 1)]);
      }
      rewiring_.replace(stand_ins[position], std::move(outputs));
    }
  }

  /// The sub-workflow's own files stand in for a node-local output, and for those of the turn before.
  void hand_over_local(FileId old, const Fit& fit) {
    std::vector<FileId> keepers;
    for (const auto& [path, files] : fit.promises) {
      if (overlap(path, whole_->files[old].path))
        std::ranges::copy(new_ids(files), std::back_inserter(keepers));
    }
    rewiring_.replace(old, std::move(keepers));
  }

  /// A sub-workflow is skipped with the writers of its outputs, and stands if a failure in it is made up for.
  PerTask<Ties> ties_to_closer(const Workflow& own, TaskId opener) const {
    const Graph& graph = own.graph;
    const auto recovers = [&](Arc arc) {
      const TaskId handler = graph.is_join(arc.child) ? graph.children(arc.child).front().child : arc.child;
      return has(graph.ties(graph.edge(arc)), tie::kFailure) && own.rules_of(handler).recovers;
    };
    const auto is_declared = [&](FileId file) {
      return std::ranges::any_of(whole_->tasks[opener].outputs, [&](FileId outer) {
        return whole_->files[outer].path == own.files[file].path;
      });
    };
    PerTask<Ties> ties;
    for (const TaskId part : own.tasks.ids()) {
      const bool writes_output =
          !whole_->rules_of(opener).loops() && std::ranges::any_of(own.tasks[part].outputs, is_declared);
      ties.add(tie::kPart | (writes_output ? tie::kSomeInput : 0) |
               (std::ranges::any_of(graph.children(part), recovers) ? tie::kExcused : 0));
    }
    return ties;
  }

  TaskId add_closer(TaskId opener, const PerTask<Ties>& parts, const Fit& fit) {
    const TaskId id = whole_->tasks.add(whole_->tasks[opener]);
    Task& closer = whole_->tasks[id];
    Task& spent = whole_->tasks[opener];
    closer.role = Role::closer;
    closer.step = add_step(light_version_of(whole_->step_of(opener)));
    closer.inputs.clear();
    closer.declared_inputs.clear();
    std::erase_if(closer.outputs, [&](FileId file) { return is_node_local(whole_->files[file].path); });
    std::erase_if(spent.outputs, [&](FileId file) { return !is_node_local(whole_->files[file].path); });
    for (const FileId output : closer.outputs) whole_->files[output].writer = id;
    for (const FileId output : spent.outputs) hand_over_local(output, fit);
    for (const TaskId part : parts.ids()) rewiring_.add({new_id(part), id}, parts[part]);
    rewiring_.add({opener, id}, tie::kInput);
    if (whole_->rules_of(id).loops()) prepare_next_turn(opener, id, fit);
    spent.name = whole_->name_once_read(opener);
    return id;
  }

  /// The closer reads what `until` and the next turn may want.
  void prepare_next_turn(TaskId opener, TaskId closer, const Fit& fit) {
    std::vector<FileId>& inputs = whole_->tasks[closer].inputs;
    for (const FileId file : whole_->inputs_of(opener))
      whole_->files[file].is_superseded ? hand_over_local(file, fit) : inputs.push_back(file);
    std::erase_if(whole_->tasks[opener].inputs,
                  [&](FileId file) { return whole_->files[file].is_superseded; });
    for (const auto& [path, files] : fit.promises)
      std::ranges::copy(new_ids(files), std::back_inserter(inputs));
    sort_and_drop_repeats(inputs);
    for (const FileId file : inputs) {
      if (whole_->files[file].writer) rewiring_.add(edge_for(whole_->files[file], closer), tie::kNone);
    }
    Opening next = whole_->openings.at(opener);
    ++next.turn;
    whole_->openings.emplace(closer, std::move(next));
  }

  void spend(TaskId head) {
    const StepId step = add_step(light_version_of(whole_->step_of(head)));
    Task& task = whole_->tasks[head];
    task.step = step;
    task.is_spent = true;
    for (const FileId output : std::exchange(task.outputs, {})) whole_->files[output].is_superseded = true;
    whole_->openings.erase(head);
  }

  Workflow* whole_;
  Fitter fitter_;
  Rewiring rewiring_;
  /// By name, and whether it has no command.
  std::map<std::pair<std::string, bool>, StepId> latest_steps_;
  std::unordered_map<std::string, FileId> plain_inputs_;
  // Of the piece at hand.
  TaskId first_task_{};
  IdVector<FileId, FileId> new_files_;
};

std::string emptiness_of(const Opening& opening, const Reading& reading) {
  for (std::size_t index = 0; index < reading.size(); ++index) {
    const Source& source = opening.sources[index];
    if (source.kind == Source::Kind::glob && reading[index].empty())
      return fmt::format("no file matches '{}'", source.path);
  }
  return "its table has no rows";
}

/// Takes out the readings of tasks that descend from another of the readers, as a task that has stopped
/// waiting for a parent may. They must be fitted to the graph as that parent leaves it.
std::vector<TaskReading> take_descendants(const Graph& graph, std::vector<TaskReading>& readings) {
  if (readings.size() == 1) return {};
  PerTask<bool> is_reader(graph.vertex_count());
  for (const TaskReading& read : readings) is_reader[read.task] = true;
  PerTask<bool> descends(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    if (!is_reader[vertex] && !descends[vertex]) continue;
    for (const Arc arc : graph.children(vertex)) descends[arc.child] = true;
  }
  const auto later =
      std::ranges::stable_partition(readings, [&](const TaskReading& read) { return !descends[read.task]; });
  std::vector<TaskReading> taken(std::make_move_iterator(later.begin()),
                                 std::make_move_iterator(later.end()));
  readings.erase(later.begin(), later.end());
  return taken;
}

void splice_together(Workflow& whole, std::vector<TaskReading> readings, const Admit& admit,
                     Splicing& result) {
  for (const TaskReading& read : readings) retire_last_turn(whole, read.task);
  Splicer splicer(whole);
  for (TaskReading& read : readings) try {
      // Else it has grown with the sweep that it follows.
      if (whole.openings.contains(read.task)) {
        Piece piece = read_piece(whole, read.task, read.reading);
        if (piece.workflow.tasks.empty()) {
          result.refused.push_back(
              {read.task, Outcome::declined, emptiness_of(whole.openings.at(read.task), read.reading)});
          continue;
        }
        admit(piece.workflow);
        const std::vector<TaskId> heads = piece.heads;
        const auto first = static_cast<TaskId>(whole.tasks.size());
        splicer.add(std::move(piece));
        result.pieces.push_back(first);
        result.spent.insert(result.spent.end(), heads.begin(), heads.end());
      }
      result.taken.push_back(std::move(read));
    } catch (const InputError& mistake) {
      result.refused.push_back({read.task, Outcome::bad_workflow, mistake.what()});
    }
  std::move(splicer).finish();
}

}  // namespace

Splicing splice(Workflow& whole, std::vector<TaskReading> readings, const Admit& admit) {
  Splicing result;
  while (!readings.empty() && !whole.openings.empty()) {
    std::vector<TaskReading> later = take_descendants(whole.graph, readings);
    splice_together(whole, std::exchange(readings, std::move(later)), admit, result);
  }
  // These have grown with the sweep that they follow.
  std::ranges::move(readings, std::back_inserter(result.taken));
  return result;
}

}  // namespace weft
