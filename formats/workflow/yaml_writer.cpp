#include "weft/formats/yaml_writer.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <yaml.h>

#include "base/hostlist.hpp"
#include "formats/workflow/section_keys.hpp"
#include "formats/workflow/task_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// libyaml would write a surrogate, which it cannot read back.
void require_utf8(const std::string& text) try {
  static_cast<void>(nlohmann::json(text).dump());
} catch (const nlohmann::json::type_error&) {
  throw InputError("a name is not UTF-8 text; save the file as UTF-8");
}

/// libyaml decides what needs quotes.
class Emitter {
 public:
  explicit Emitter(std::string heading) : text_(std::move(heading)) {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_output(&emitter_, append, &text_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
  }
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  ~Emitter() { yaml_emitter_delete(&emitter_); }

  Emitter& scalar(const std::string& text) {
    require_utf8(text);
    // Without quotes, weft would read `<<` as a merge, and refuse a no-break space.
    const bool needs_quotes = text == "<<" || text.find("\u00A0") != std::string::npos;
    emit(yaml_scalar_event_initialize, nullptr, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
         static_cast<int>(text.size()), 1, 1,
         needs_quotes ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    return *this;
  }
  template <class Fill>
  void map(yaml_mapping_style_t style, Fill fill) {
    emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, style);
    fill();
    emit(yaml_mapping_end_event_initialize);
  }
  template <class Items, class Write>
  void list(yaml_sequence_style_t style, const Items& items, Write write) {
    emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, style);
    for (const auto& item : items) write(item);
    emit(yaml_sequence_end_event_initialize);
  }
  /// Leaves the key out if there are none.
  void texts(const std::string& key, const std::vector<std::string>& items) {
    if (!items.empty())
      scalar(key).list(YAML_FLOW_SEQUENCE_STYLE, items, [&](const std::string& item) { scalar(item); });
  }
  std::string finish() {
    emit(yaml_document_end_event_initialize, 1);
    emit(yaml_stream_end_event_initialize);
    return std::move(text_);
  }

 private:
  static int append(void* text, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(text)->append(bytes, bytes + size);
    return 1;
  }
  template <class Initialize, class... Arguments>
  void emit(Initialize initialize, Arguments... arguments) {
    yaml_event_t event;
    if (initialize(&event, arguments...) == 0 || yaml_emitter_emit(&emitter_, &event) == 0) {
      throw std::runtime_error("cannot write YAML");
    }
  }

  std::string text_;
  yaml_emitter_t emitter_{};
};

void write_key(Emitter& yaml, std::string_view key, const Written& value) {
  const std::string name(key);
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && !text->empty())
    yaml.scalar(name).scalar(*text);
  if (const auto* list = std::get_if<std::vector<std::string>>(&value)) yaml.texts(name, *list);
  if (const auto* map = std::get_if<Variables>(&value); map != nullptr && !map->empty()) {
    yaml.scalar(name).map(YAML_BLOCK_MAPPING_STYLE, [&] {
      for (const auto& [entry, text] : *map) yaml.scalar(entry).scalar(text);
    });
  }
}

/// Names what a DAGMan node has that no key of weft's expresses, if anything.
std::string_view obstacle_in(const Workflow& workflow, TaskId task) {
  const Step& step = workflow.step_of(task);
  const Rules& rules = step.rules();
  const auto& command = std::get<std::string>(step.command);
  if (workflow.expansions.contains(task) || rules.overrules_failures) return "a SUBDAG or several jobs";
  if (rules.is_last) return "FINAL";
  if (rules.abort_status) return "ABORT-DAG-ON";
  if (rules.final_status) return "UNLESS-EXIT";
  if (rules.most_at_once) return "MAXJOBS";
  if (rules.priority != 0) return "PRIORITY";
  if (command.find("WEFT_CONDOR_CLUSTER") != std::string::npos) return "$(Cluster)";
  if (!step.batch && (step.timeout || !rules.resources.empty())) return "a limit in its submit file";
  if (command.find("$WEFT_PROGRAM") != std::string::npos || command.find("WEFT_DAG_") != std::string::npos ||
      command.find("{DAG_STATUS") != std::string::npos || command.find("{FAILED_COUNT") != std::string::npos)
    return "file transfer, a POST script, a program without execute permission, or a macro about the whole "
           "DAG";
  if (step.batch && (step.batch->is_wrapped || !step.batch->macros.empty() || !command.starts_with("exec ")))
    return "a batch script together with a SCRIPT line or macros";
  return !step.batch && command == "false" ? "a file that does not exist" : "";
}

void write_tasks(Emitter& yaml, const Workflow& workflow) {
  for (const TaskId task : workflow.tasks.ids()) {
    if (const std::string_view obstacle = workflow.is_trace ? "" : obstacle_in(workflow, task);
        !obstacle.empty())
      throw FileError(workflow.source, workflow.step_of(task).line,
                      fmt::format("node '{}' has {}, which weft's YAML cannot express; the DAG runs as it is",
                                  workflow.tasks[task].name, obstacle));
  }
  std::vector<const Key*> keys = SectionKeys::of(Section::task).by_rank();
  std::erase_if(keys, [](const Key* key) { return key->write == nullptr; });
  // Lists of tasks and files can be long, so they come last.
  std::ranges::stable_partition(keys, [](const Key* key) {
    return key->type != ValueType::task_names && key->type != ValueType::paths &&
           key->type != ValueType::sized_paths;
  });
  for (const TaskId task : workflow.tasks.ids()) {
    yaml.scalar(workflow.tasks[task].name).map(YAML_BLOCK_MAPPING_STYLE, [&] {
      for (const Key* key : keys) {
        // A batch script says these itself.
        if (key->is_set_by == nullptr || !workflow.step_of(task).batch)
          write_key(yaml, key->name, key->write(workflow, task));
      }
    });
  }
}

void write_connection(Emitter& yaml, const Connection& connection) {
  yaml.scalar("bandwidth").scalar(fmt::format("{:.15g}B/s", connection.bandwidth.bytes_per_second));
  yaml.scalar("latency").scalar(fmt::format("{:.15g}s", connection.latency.count()));
}

std::string hostlist_of(const Platform& platform, const std::vector<NodeId>& nodes) {
  std::vector<std::string> names(nodes.size());
  std::ranges::transform(nodes, names.begin(), [&](NodeId node) { return platform.nodes[node].name; });
  return compress_hostlist(names);
}

void write_nodes(Emitter& yaml, const Platform& platform) {
  std::vector<std::vector<NodeId>> runs;
  const auto traits = [&](NodeId node) {
    return std::pair(platform.nodes[node].speed, platform.nodes[node].capacity);
  };
  for (const NodeId node : platform.nodes.ids()) {
    if (runs.empty() || traits(runs.back().front()) != traits(node)) runs.emplace_back();
    runs.back().push_back(node);
  }
  for (const std::vector<NodeId>& alike : runs) {
    const Node& node = platform.nodes[alike.front()];
    yaml.scalar(hostlist_of(platform, alike)).map(YAML_FLOW_MAPPING_STYLE, [&] {
      yaml.scalar("cores").scalar(std::to_string(node.capacity.cores));
      yaml.scalar("speed").scalar(fmt::format("{:.15g}", node.speed));
    });
  }
}

std::string workflow_text(const Workflow& workflow) {
  Emitter yaml(
      workflow.is_trace
          ? "# The source has no commands, so each `run` only names a program. Complete them before a run.\n"
          : "");
  yaml.map(YAML_BLOCK_MAPPING_STYLE, [&] {
    for (const Key* key : SectionKeys::of(Section::file).by_rank()) {
      if (key->write != nullptr) write_key(yaml, key->name, key->write(workflow, TaskId{}));
      if (key->type == ValueType::named_tasks)
        yaml.scalar(std::string(key->name)).map(YAML_BLOCK_MAPPING_STYLE, [&] {
          write_tasks(yaml, workflow);
        });
    }
  });
  return yaml.finish();
}

std::string platform_text(const Platform& platform) {
  Emitter yaml("");
  const auto write_link = [&](const Link& link) {
    yaml.map(YAML_FLOW_MAPPING_STYLE, [&] {
      yaml.texts("between", {hostlist_of(platform, link.from), hostlist_of(platform, link.to)});
      write_connection(yaml, link.connection);
    });
  };
  yaml.map(YAML_BLOCK_MAPPING_STYLE, [&] {
    yaml.scalar("network").map(YAML_FLOW_MAPPING_STYLE, [&] { write_connection(yaml, platform.network); });
    yaml.scalar("nodes").map(YAML_BLOCK_MAPPING_STYLE, [&] { write_nodes(yaml, platform); });
    if (!platform.links.empty())
      yaml.scalar("links").list(YAML_BLOCK_SEQUENCE_STYLE, platform.links, write_link);
  });
  return yaml.finish();
}

}  // namespace

std::string workflow_with(const std::string& name, const std::vector<TaskText>& tasks) {
  Emitter yaml("");
  const auto write_task = [&](const TaskText& task) {
    yaml.scalar(task.name).map(YAML_BLOCK_MAPPING_STYLE, [&] {
      for (const auto& [key, value] : task.keys) write_key(yaml, key, value);
    });
  };
  yaml.map(YAML_BLOCK_MAPPING_STYLE, [&] {
    write_key(yaml, "name", name);
    yaml.scalar("tasks").map(YAML_BLOCK_MAPPING_STYLE, [&] { std::ranges::for_each(tasks, write_task); });
  });
  return yaml.finish();
}

}  // namespace weft::formats

namespace weft {

std::string to_yaml(const Workflow& workflow) { return formats::workflow_text(workflow); }

std::string to_yaml(const Platform& platform) { return formats::platform_text(platform); }

}  // namespace weft
