#include "formats/dagman/submit_file.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/dagman/submit_commands.hpp"
#include "formats/syntax/words.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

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
  // HTCondor gives this warning too.
  std::set<std::string> unused;
  for (const auto& [name, value] : commands_) {
    if (!name.starts_with('+') && !name.starts_with("request_") && command_named(name).empty() &&
        lower_text.find("$(" + name) == std::string::npos)
      unused.insert(name);
  }
  if (!unused.empty())
    warning_ = fmt::format("{}: these are no commands, and nothing uses them as macros: {}", source_,
                           fmt::join(unused, ", "));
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
  commands_.emplace_back(first.starts_with("my.") ? "+" + first.substr(3) : first,
                         trimmed(std::string_view(statement).substr(equals + 1)));
}

void SubmitFile::for_each_queue(const Context& context,
                                const std::function<void(const QueueStatement&, Macros)>& visit) const {
  for (const Queue& queue : queues_) try {
      Macros macros = context.macros;
      for (const auto& [name, value] : std::span(commands_).first(queue.commands))
        define_command(macros, name, value);
      for (const auto& [name, value] : context.appended) define_command(macros, name, value);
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
