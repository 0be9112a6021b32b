// HTCondor DAGMan's language: which nodes there are, in which files, and what each waits for.

#include "formats/dagman/dagman.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/dagman/dag_config.hpp"
#include "formats/dagman/dag_statements.hpp"
#include "formats/dagman/dag_tasks.hpp"
#include "formats/dagman/dagman_lines.hpp"
#include "formats/readers.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::formats {
namespace {

/// Gives the rescue file with the highest number, or an empty path.
std::filesystem::path latest_rescue_file(const std::filesystem::path& dag) {
  constexpr int kHighest = 999;
  std::error_code missing;
  const auto numbered = [&](int number) { return fmt::format("{}.rescue{:03}", dag.native(), number); };
  // DAGMan numbers them from 1, but users remove some.
  std::filesystem::path latest;
  for (int number = 1, gap = 0; number <= kHighest && gap < 100; ++number, ++gap) {
    if (!std::filesystem::exists(numbered(number), missing)) continue;
    latest = numbered(number);
    gap = 0;
  }
  return latest;
}

std::string in_capitals(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return one_line(std::move(text));
}

void require_form(bool holds, std::string_view form) {
  if (!holds) throw InputError(fmt::format("write this line as: {}", form));
}

class DagReader {
 public:
  explicit DagReader(const Origin& origin)
      : workflow_{.name = one_line(std::filesystem::path(origin.source).stem()), .source = origin.source},
        folder_(origin.folder),
        outermost_(read_statements(*origin.text, workflow_.source)),
        outer_limits_(origin.resource_limits) {
    take_up_rescue_file(origin.depth == 0 ? folder_ / std::filesystem::path(origin.source).filename()
                                          : origin.root / origin.source);
  }

  /// The workflow has no tasks yet.
  std::pair<Workflow, Dag> read() && {
    splices_.push_back({.file = &outermost_});
    // The list grows as SPLICE lines are declared.
    for (std::size_t next = 0; next < splices_.size();) declare_all(splices_[next++]);
    for (Splice& splice : std::views::reverse(splices_)) {
      for (const DagStatement* statement : splice.descriptions)
        at(*statement, [&] { describe(*statement, splice); });
      for (const TaskId id : std::views::values(splice.own_nodes)) {
        DagNode& node = nodes_[index_of(id)];
        const auto named = splice.submit_descriptions.find(node.file);
        if (named != splice.submit_descriptions.end()) node.description = named->second;
      }
      find_ends(splice);
    }
    if (nodes_.empty()) throw FileError(workflow_.source, 1, "no JOB lines");
    finish_rules();
    Graph graph(nodes_.size(), std::move(edges_));
    Dag dag{std::move(nodes_), std::move(graph), std::move(env_), std::move(outer_limits_)};
    config_.apply_to(dag, has_rescue_file_);
    return {std::move(workflow_), std::move(dag)};
  }

 private:
  using Statements = std::vector<DagStatement>;
  /// The outermost file, or one use of another by SPLICE.
  struct Splice {
    const Statements* file = nullptr;
    std::string prefix;
    std::filesystem::path dir;
    int outermost_line = 0;
    std::size_t depth = 0;
    std::unordered_map<std::string, TaskId> own_nodes;
    std::unordered_map<std::string, const Splice*> inner;
    std::map<std::string, std::shared_ptr<const SubmitFile>> submit_descriptions;
    /// These are read last, because they may come before the nodes that they name.
    std::vector<const DagStatement*> descriptions;
    std::vector<TaskId> first_nodes;
    std::vector<TaskId> last_nodes;
  };

  template <class Work>
  static void at(const DagStatement& statement, Work work) try {
    work();
  } catch (const FileError&) {
    throw;
  } catch (const InputError& mistake) {
    throw FileError(*statement.source, statement.line, mistake.what());
  }

  /// An old rescue file is a whole DAG, and a newer one only adds lines.
  void take_up_rescue_file(const std::filesystem::path& dag) {
    const std::filesystem::path rescue = latest_rescue_file(dag).lexically_relative(folder_);
    if (rescue.empty()) return;
    has_rescue_file_ = true;
    const Statements& more = statements_of(rescue, 0);
    if (std::ranges::count(more, "job", &DagStatement::keyword) > 0) outermost_.clear();
    outermost_.insert(outermost_.end(), more.begin(), more.end());
    workflow_.warnings.push_back(fmt::format(
        "{}: as in DAGMan, the nodes that this rescue file calls DONE do not run; remove it to run them",
        rescue.native()));
  }

  const Statements& statements_of(const std::filesystem::path& path, std::size_t depth) {
    if (depth >= limits::kNesting)
      throw InputError(
          fmt::format("files are nested more than {} deep; does one name itself?", limits::kNesting));
    const auto [entry, is_new] = files_.try_emplace(path.lexically_normal());
    if (is_new)
      entry->second =
          read_statements(InputText(read_input(folder_ / path), entry->first).view(), entry->first);
    spliced_lines_ += entry->second.size() + 1;
    if (spliced_lines_ > limits::kSplicedLines)
      throw InputError(
          fmt::format("past the limit of {} lines from SPLICE and INCLUDE", limits::kSplicedLines));
    return entry->second;
  }

  void declare_all(Splice& splice) {
    int line = splice.outermost_line;
    for (std::vector<std::span<const DagStatement>> open{*splice.file}; !open.empty();) {
      if (open.back().empty()) {
        open.pop_back();
        continue;
      }
      const DagStatement& statement = open.back().front();
      open.back() = open.back().subspan(1);
      if (statement.source == &workflow_.source) line = statement.line;
      at(statement, [&] {
        if (statement.keyword != "include") return declare(statement, line, splice);
        require_form(statement.words.size() == 1, "INCLUDE file");
        open.emplace_back(statements_of(splice.dir / statement.words[0], open.size()));
      });
    }
  }

  static DagNode read_declaration(const DagStatement& statement, const Splice& splice) {
    const std::vector<std::string>& words = statement.words;
    const std::string form = in_capitals(statement.keyword) + " name file [DIR folder]" +
                             (statement.keyword == "splice" ? "" : " [NOOP] [DONE]");
    require_form(words.size() >= 2 && !words[0].empty() && !words[1].empty(), form);
    if (words[0].size() > limits::kNameBytes)
      throw InputError(fmt::format("a name is longer than {} bytes", limits::kNameBytes));
    if (splice.own_nodes.contains(words[0]) || splice.inner.contains(words[0]))
      throw InputError(fmt::format("node '{}' is repeated", one_line(words[0])));
    DagNode node{.name = one_line(splice.prefix + words[0]), .file = words[1], .dir = splice.dir};
    if (words[1] == "{")
      node.description =
          std::make_shared<const SubmitFile>(statement.block, *statement.source, statement.line);
    for (auto word = words.begin() + 2; word != words.end(); ++word) {
      const std::string option = in_lower_case(*word);
      node.is_noop |= option == "noop";
      node.is_done |= option == "done";
      require_form(option == "dir" ? ++word != words.end() : option == "noop" || option == "done", form);
      if (option == "dir") node.dir /= *word;
    }
    return node;
  }

  void declare(const DagStatement& statement, int line, Splice& splice) {
    const std::string& keyword = statement.keyword;
    if (keyword == "submit-description") {
      require_form(statement.words.size() == 2 && statement.words[1] == "{", "SUBMIT-DESCRIPTION name {");
      splice.submit_descriptions[statement.words[0]] =
          std::make_shared<const SubmitFile>(statement.block, *statement.source, statement.line);
      return;
    }
    if (keyword == "config") {
      require_form(statement.words.size() == 1, "CONFIG file");
      const std::string path = (splice.dir / statement.words[0]).lexically_normal();
      config_ = DagConfig(InputText(read_input(folder_ / path), path).view(), path);
      return;
    }
    if (keyword != "job" && keyword != "node" && keyword != "final" && keyword != "subdag external" &&
        keyword != "splice")
      return splice.descriptions.push_back(&statement);
    DagNode node = read_declaration(statement, splice);
    if (keyword == "splice") {
      const Statements& file = statements_of(node.dir / node.file, splice.depth + 1);
      splice.inner[statement.words[0]] =
          &splices_.emplace_back(Splice{&file, node.name + "+", node.dir, line, splice.depth + 1});
      return;
    }
    if (nodes_.size() == limits::kTasks) throw InputError(limits::past_tasks());
    const auto id = static_cast<TaskId>(nodes_.size());
    if (keyword == "final" && (splice.depth > 0 || std::exchange(final_, id)))
      throw InputError("there can be one FINAL node, and none in a splice");
    node.line = line;
    node.is_subdag = keyword == "subdag external";
    node.rules.is_final = keyword == "final";
    nodes_.push_back(std::move(node));
    links_.add({});
    splice.own_nodes.emplace(statement.words[0], id);
  }

  static TaskId node_named(const std::string& name, const Splice& splice) {
    if (const auto found = splice.own_nodes.find(name); found != splice.own_nodes.end()) return found->second;
    if (splice.inner.contains(name))
      throw InputError(fmt::format("'{}' is a splice, which only PARENT and CHILD can name", name));
    const auto names = std::views::keys(splice.own_nodes);
    throw InputError(
        fmt::format("unknown node '{}'{}", one_line(name), suggestion(name, {names.begin(), names.end()})));
  }

  std::vector<TaskId> ends_named(DagWords words, const Splice& splice,
                                 std::vector<TaskId> Splice::* end) const {
    std::vector<TaskId> ends;
    for (const std::string& word : words) {
      for (const std::string& name : splice.own_nodes.contains(word) ? std::vector{word} : split(word, ',')) {
        if (const auto inner = splice.inner.find(name); inner != splice.inner.end()) {
          std::ranges::copy(inner->second->*end, std::back_inserter(ends));
        } else if (ends.emplace_back(node_named(name, splice)) == final_) {
          throw InputError("the FINAL node has no parents or children");
        }
      }
    }
    return ends;
  }

  void add_edges(const std::vector<TaskId>& parents, const std::vector<TaskId>& children) {
    if (edges_.size() + (parents.size() * children.size()) > limits::kEdges)
      throw InputError(limits::past_edges());
    for (const TaskId parent : parents) {
      for (const TaskId child : children) {
        edges_.push_back({parent, child});
        links_[parent].has_child = links_[child].has_parent = true;
      }
    }
  }

  void describe_nodes(const NodeLine& kind, const DagStatement& statement, const Splice& splice) {
    std::vector<std::string> words = statement.words;
    require_form(!words.empty(), kind.form);
    if (kind.keyword == "vars" && config_.appends_variables() && words.size() > 1 &&
        in_lower_case(words[1]) != "prepend" && in_lower_case(words[1]) != "append")
      words.insert(words.begin() + 1, "append");
    const auto apply = [&](TaskId id) {
      DagNode& node = nodes_[index_of(id)];
      require_form(kind.apply(DagWords(words).subspan(1), node), kind.form);
      if (kind.keyword.starts_with("script"))
        set_script_options(statement.script_options, kind.keyword == "script pre" ? node.pre : node.post);
      if (kind.keyword == "category") node.rules.category = category_in(splice, node.rules.category);
    };
    if (in_lower_case(words[0]) != "all_nodes") return apply(node_named(words[0], splice));
    for (const TaskId id : std::views::values(splice.own_nodes)) {
      if (id != final_) apply(id);
    }
  }

  /// A category that starts with + is the same in every splice.
  static std::string category_in(const Splice& splice, const std::string& name) {
    return name.starts_with('+') ? name : splice.prefix + name;
  }

  void add_environment(const std::string& list) {
    for (const std::string& entry : split(list, ';')) {
      const std::size_t equals = entry.find('=');
      const std::string name(trimmed(std::string_view(entry).substr(0, equals)));
      require_form(equals != std::string::npos && is_variable_name(name), "ENV SET name=value;...");
      env_.emplace_back(name, entry.substr(equals + 1));
    }
  }

  void describe(const DagStatement& statement, const Splice& splice) {
    const std::string& keyword = statement.keyword;
    const DagWords words = statement.words;
    if (const NodeLine* kind = find_node_line(keyword)) return describe_nodes(*kind, statement, splice);
    if (keyword == "parent") {
      const auto child = std::ranges::find(words, "child", in_lower_case);
      require_form(child != words.begin() && words.end() - child > 1, "PARENT nodes CHILD nodes");
      add_edges(ends_named({words.begin(), child}, splice, &Splice::last_nodes),
                ends_named({child + 1, words.end()}, splice, &Splice::first_nodes));
    } else if (keyword == "maxjobs") {
      require_form(words.size() == 2, "MAXJOBS category count");
      most_at_once_[category_in(splice, words[0])] =
          parse_count(words[1], 0, std::numeric_limits<int>::max());
    } else if (keyword == "env") {
      require_form(words.size() > 1, "ENV SET name=value;... or ENV GET name ...");
      // Tasks have all of the submitter's variables anyway.
      if (in_lower_case(words[0]) == "set") add_environment(fmt::to_string(fmt::join(words.subspan(1), " ")));
    } else if (keyword == "dot" || keyword == "node_status_file" || keyword == "jobstate_log" ||
               keyword == "save_point_file") {
      const std::string warning =
          FileError(*statement.source, statement.line,
                    in_capitals(keyword) + " writes no file here; see weft graph, weft status and --resume")
              .what();
      if (std::ranges::count(workflow_.warnings, warning) == 0) workflow_.warnings.push_back(warning);
    } else if (keyword != "script hold" && keyword != "set_job_attr") {
      const std::string name = in_capitals(keyword.substr(0, limits::kNameBytes));
      throw InputError(fmt::format(
          "{} is not supported{}", name,
          suggestion(name, {"JOB", "PARENT", "RETRY", "VARS", "PRIORITY", "CATEGORY", "MAXJOBS", "INCLUDE",
                            "SPLICE", "FINAL", "SCRIPT PRE", "SCRIPT POST", "SUBDAG EXTERNAL"})));
    }
  }

  void find_ends(Splice& splice) const {
    const auto consider = [&](TaskId node) {
      if (!links_[node].has_parent) splice.first_nodes.push_back(node);
      if (!links_[node].has_child && node != final_) splice.last_nodes.push_back(node);
    };
    std::ranges::for_each(std::views::values(splice.own_nodes), consider);
    for (const Splice* inner : std::views::values(splice.inner)) {
      std::ranges::for_each(inner->first_nodes, consider);
      std::ranges::for_each(inner->last_nodes, consider);
    }
    sort_and_drop_repeats(splice.first_nodes);
    sort_and_drop_repeats(splice.last_nodes);
  }

  void finish_rules() {
    for (DagNode& node : nodes_) {
      const auto most = most_at_once_.find(node.rules.category);
      if (most != most_at_once_.end() && most->second > 0) node.rules.most_at_once = most->second;
    }
    for (const std::string& category : std::views::keys(most_at_once_)) {
      if (std::ranges::none_of(nodes_, [&](const DagNode& node) { return node.rules.category == category; }))
        workflow_.warnings.push_back(fmt::format("{}: MAXJOBS names '{}', which is no node's CATEGORY",
                                                 workflow_.source, one_line(category)));
    }
    if (!final_) return;
    for (const TaskId last : splices_.front().last_nodes) edges_.push_back({last, *final_});
  }

  struct Links {
    bool has_parent = false;
    bool has_child = false;
  };

  Workflow workflow_;
  std::filesystem::path folder_;
  Statements outermost_;
  ResourceLimits outer_limits_;
  DagConfig config_;
  bool has_rescue_file_ = false;
  std::map<std::string, Statements> files_;
  std::size_t spliced_lines_ = 0;
  /// Each comes after the splice that holds it.
  std::deque<Splice> splices_;
  std::vector<DagNode> nodes_;
  PerTask<Links> links_;
  std::vector<Edge> edges_;
  std::optional<TaskId> final_;
  std::map<std::string, int> most_at_once_;
  Variables env_;
};

}  // namespace

std::pair<Workflow, Dag> read_dag(const Origin& origin) { return DagReader(origin).read(); }

Workflow parse_dagman(const std::shared_ptr<const Origin>& origin) { return DagTasks(origin, {}).build(); }

}  // namespace weft::formats
