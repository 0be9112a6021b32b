#include "formats/dagman/submit_file.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/words.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::string usual_spelling(const std::string& name) {
  static const std::map<std::string_view, std::string_view> kOthers{{"requestcpus", "request_cpus"},
                                                                    {"requestmemory", "request_memory"},
                                                                    {"requestgpus", "request_gpus"},
                                                                    {"args", "arguments"},
                                                                    {"env", "environment"},
                                                                    {"stdin", "input"},
                                                                    {"stdout", "output"},
                                                                    {"stderr", "error"},
                                                                    {"initial_dir", "initialdir"}};
  if (name.starts_with("my.")) return "+" + name.substr(3);
  return kOthers.contains(name) ? std::string(kOthers.at(name)) : name;
}

/// This includes the commands that make no difference on a shared file system.
bool is_honoured(const std::string& name) {
  constexpr std::string_view kNames =
      " executable arguments environment input output error initialdir request_cpus request_memory "
      "request_gpus universe log log_xml getenv notification notify_user request_disk requestdisk batch_name "
      "description priority should_transfer_files when_to_transfer_output transfer_executable "
      "transfer_output_files copy_to_spool stream_output stream_error accounting_group accounting_group_user "
      "job_lease_duration transfer_input_files transfer_output_remaps preserve_relative_paths max_retries "
      " hold transfer_input ";
  return name.starts_with('+') || kNames.find(" " + name + " ") != std::string_view::npos;
}

/// Without these, the job would give another result.
bool is_refused(const std::string& name) {
  return starts_with_any(
      name, {"checkpoint_exit_code", "container_", "docker_", "+singularity", "grid_resource",
             "machine_count", "cron_", "deferral_time", "noop_job", "output_destination", "retry_until",
             "success_exit_code", "transfer_plugins"});
}

std::string first_word_of(const std::string& statement) {
  return in_lower_case(statement.substr(0, statement.find_first_of(" \t=")));
}

}  // namespace

SubmitFile::SubmitFile(std::string_view text, std::string source) : source_(std::move(source)) {
  read_lines(statements_in(text));
  if (queues_.empty())
    throw FileError(source_, 1, "it has no queue line, and no #! line as a batch script has");
}

SubmitFile::SubmitFile(const std::vector<std::pair<std::string, int>>& lines, std::string source,
                       int first_line)
    : source_(std::move(source)) {
  read_lines(lines);
  if (queues_.empty()) queues_.push_back({QueueStatement(""), commands_.size(), first_line});
}

void SubmitFile::read_lines(const std::vector<std::pair<std::string, int>>& lines) {
  std::string lower_text;
  for (auto next = lines.begin(); next != lines.end();) {
    const auto& [statement, line] = *next++;
    lower_text += in_lower_case(statement);
    if (first_word_of(statement) != "queue") {
      add_command(statement, line);
      continue;
    }
    std::string text = statement.substr(std::string_view("queue").size());
    for (bool is_open = text.ends_with('('); is_open && next != lines.end();
         is_open = !(next++)->first.starts_with(')'))
      text += '\n' + next->first;
    try {
      queues_.push_back({QueueStatement(text), commands_.size(), line});
    } catch (const InputError& mistake) {
      throw FileError(source_, line, mistake.what());
    }
  }
  std::set<std::string> ignored;
  for (const auto& [name, value] : commands_) {
    if (!is_honoured(name) && lower_text.find("$(" + name) == std::string::npos) ignored.insert(name);
  }
  if (!ignored.empty()) warning_ = fmt::format("{}: not honoured: {}", source_, fmt::join(ignored, ", "));
}

void SubmitFile::add_command(const std::string& statement, int line) {
  const std::size_t equals = statement.find('=');
  const std::string first = first_word_of(statement);
  if (equals == std::string::npos ||
      trimmed(std::string_view(statement).substr(0, equals)).size() != first.size()) {
    throw FileError(
        source_, line,
        fmt::format("'{}' is not supported: a node's file is a batch script that starts with #!, or "
                    "lines of name = value and then queue",
                    one_line(first.substr(0, limits::kNameBytes))));
  }
  const std::string name = usual_spelling(first);
  if (is_refused(name)) throw FileError(source_, line, first + " is not supported");
  commands_.emplace_back(name, trimmed(std::string_view(statement).substr(equals + 1)));
}

void SubmitFile::for_each_queue(const Context& context,
                                const std::function<void(const QueueStatement&, Macros)>& visit) const {
  for (const Queue& queue : queues_) try {
      Macros macros = context.macros;
      for (const auto& [name, value] : std::span(commands_).first(queue.commands)) macros.define(name, value);
      for (const auto& [name, value] : context.appended) macros.define(name, value);
      visit(queue.statement, std::move(macros));
    } catch (const InputError& mistake) {
      throw FileError(
          source_, queue.line,
          fmt::format("for node '{}': {}", context.macros.value("DAG_NODE_NAME"), mistake.what()));
    }
}

bool SubmitFile::is_one_job(const Context& context) const {
  bool is_one = queues_.size() == 1;
  for_each_queue(context, [&](const QueueStatement& queue, const Macros& macros) {
    is_one &= !queue.has_items() && queue.count(macros) == 1;
  });
  return is_one;
}

std::vector<Source> SubmitFile::sources(const Context& context) const {
  std::vector<Source> all;
  for_each_queue(context, [&](const QueueStatement& queue, const Macros& macros) {
    std::ranges::move(queue.sources(macros), std::back_inserter(all));
  });
  return all;
}

void SubmitFile::for_each_job(const Context& context, std::span<const std::string> read,
                              const std::filesystem::path& folder,
                              const std::function<void(const Macros&)>& visit) const {
  std::size_t process = 0;
  for_each_queue(context, [&](const QueueStatement& queue, Macros macros) {
    const std::size_t source_count = queue.sources(macros).size();
    const std::vector<Variables> items = queue.items(macros, read.first(source_count), folder);
    const std::size_t count = queue.count(macros);
    read = read.subspan(source_count);
    if (items.empty()) throw InputError("queue has no items");
    if (process + (items.size() * count) > limits::kTasks) throw InputError(limits::past_tasks());
    for (const Variables& item : items) {
      for (const auto& [name, value] : item) macros.define(name, value);
      for (std::size_t step = 0; step < count; ++step, ++process) {
        macros.define("Step", std::to_string(step));
        for (const char* name : {"Process", "ProcId"}) macros.define(name, std::to_string(process));
        visit(macros);
      }
    }
  });
}

}  // namespace weft::formats
