#include <unordered_map>

#include <fmt/core.h>

#include "formats/readers.hpp"
#include "formats/syntax/yaml_value.hpp"
#include "formats/traces/trace_builder.hpp"

namespace weft::formats {
namespace {

YamlValue required_field(const YamlValue& map, std::string_view key) {
  const auto value = map.find(key);
  if (!value) throw map.error(fmt::format("'{}' is missing here", key));
  return *value;
}

std::vector<YamlValue> items_under(const std::optional<YamlValue>& map, std::string_view key) {
  const auto list = map ? map->find(key) : std::nullopt;
  return list ? list->items() : std::vector<YamlValue>();
}

/// Takes each field under whichever of its names the file uses, so it need not trust the stated version.
class WfFormatReader {
 public:
  explicit WfFormatReader(const std::string& source) : trace_(source) {}

  Workflow read(const YamlValue& root) && {
    const YamlValue version = required_field(root, "schemaVersion");
    if (version.text().size() != 3 || version.text() < "1.0" || version.text() > "1.5") {
      throw version.error(fmt::format("weft reads WfFormat 1.0 to 1.5, not '{}'", version.text()));
    }
    const YamlValue workflow = required_field(root, "workflow");
    if (const auto specification = workflow.find("specification")) {
      read_separate(*specification, workflow.find("execution"));
    } else {
      for (const YamlValue& task : items_under(workflow, workflow.find("jobs") ? "jobs" : "tasks"))
        read_combined(task);
    }
    return std::move(trace_).finish();
  }

 private:
  std::optional<double> number_in(const YamlValue& map, std::string_view key, std::string_view old_key,
                                  double old_unit = 1) const {
    if (const auto value = map.find(key)) return trace_.number(value->text(), key, value->line());
    if (const auto value = map.find(old_key))
      return old_unit * trace_.number(value->text(), old_key, value->line());
    return std::nullopt;
  }

  void add_task(const YamlValue& name, const YamlValue& task, const YamlValue& execution) {
    constexpr double kKilobyte = 1000;
    const auto command = execution.find("command");
    const auto program = command && command->is_map() ? command->find("program") : std::nullopt;
    // Nextflow's traces hold a whole script here.
    const bool names_program = program && program->text().find_first_of(" \n") == std::string_view::npos;
    trace_.add_task({.name = name.text(),
                     .line = name.line(),
                     .program = names_program ? program->text() : task.find("name").value_or(name).text(),
                     .seconds = number_in(execution, "runtimeInSeconds", "runtime"),
                     .cores = number_in(execution, "coreCount", "cores"),
                     .memory_bytes = number_in(execution, "memoryInBytes", "memory", kKilobyte)});
    for (const YamlValue& parent : items_under(task, "parents"))
      trace_.add_edge(parent.text(), name.text(), parent.line());
    for (const YamlValue& child : items_under(task, "children"))
      trace_.add_edge(name.text(), child.text(), child.line());
  }

  /// Up to version 1.4, one entry holds both a task's definition and its execution.
  void read_combined(const YamlValue& task) {
    const YamlValue name = required_field(task, "name");
    add_task(name, task, task);
    for (const YamlValue& file : items_under(task, "files")) {
      const YamlValue link = required_field(file, "link");
      if (link.text() != "input" && link.text() != "output")
        throw link.error("a file's link is 'input' or 'output'");
      const auto add = link.text() == "input" ? &TraceBuilder::add_input : &TraceBuilder::add_output;
      const auto folder = file.find("path");
      const std::string path =
          std::string(folder ? folder->text() : "").append(required_field(file, "name").text());
      (trace_.*add)(name.text(), path, number_in(file, "sizeInBytes", "size").value_or(0), file.line());
    }
  }

  /// From version 1.5, definitions and executions are in separate lists.
  void read_separate(const YamlValue& specification, const std::optional<YamlValue>& execution) {
    std::unordered_map<std::string_view, double> sizes;
    for (const YamlValue& file : items_under(specification, "files")) {
      sizes[required_field(file, "id").text()] = number_in(file, "sizeInBytes", "size").value_or(0);
    }
    std::unordered_map<std::string_view, YamlValue> runs;
    for (const YamlValue& run : items_under(execution, "tasks"))
      runs.emplace(required_field(run, "id").text(), run);

    for (const YamlValue& task : items_under(specification, "tasks")) {
      const YamlValue id = required_field(task, "id");
      add_task(id, task, runs.try_emplace(id.text(), task).first->second);
      for (const YamlValue& file : items_under(task, "inputFiles")) {
        trace_.add_input(id.text(), file.text(), sizes[file.text()], file.line());
      }
      for (const YamlValue& file : items_under(task, "outputFiles")) {
        trace_.add_output(id.text(), file.text(), sizes[file.text()], file.line());
      }
    }
  }

  TraceBuilder trace_;
};

}  // namespace

Workflow parse_wfformat(std::string_view text, const std::string& source) {
  const YamlDocument document = parse_json(text, source);
  return WfFormatReader(source).read(YamlValue::root(document));
}

}  // namespace weft::formats
