#include "formats/dagman/submit_file.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "formats/syntax/words.hpp"
#include "formats/workflow/variables.hpp"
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
      "job_lease_duration ";
  return name.starts_with('+') || kNames.find(" " + name + " ") != std::string_view::npos;
}

/// If the text is in double quotes, single quotes group words, and a quote of either kind is escaped by
/// doubling it. Otherwise words end at `separators`.
std::vector<std::string> condor_words(std::string_view text, std::string_view separators) {
  const bool is_quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  if (is_quoted) text = text.substr(1, text.size() - 2);
  std::vector<std::string> words;
  bool is_in_word = false;
  bool is_grouped = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (!is_grouped && text.find_first_of(is_quoted ? " \t" : separators) == 0) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (text.starts_with(is_quoted ? R"("")" : R"(\")") || (is_grouped && text.starts_with("''"))) {
      text.remove_prefix(1);
    } else if (is_quoted && text.front() == '\'') {
      is_grouped = !is_grouped;
      continue;
    }
    words.back() += text.front();
  }
  if (is_grouped) throw InputError("a ' is not closed");
  return words;
}

/// HTCondor's units are all binary.
Bytes parse_requested_memory(std::string text) {
  if (text.find_first_of("0123456789") != 0)
    throw InputError(fmt::format("'{}' is not a size, as 2GB is", one_line(text)));
  std::erase(text, ' ');
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return parse_memory(text.substr(0, text.find_last_not_of("IB") + 1));
}

void read_requests(const Macros& macros, Step& step) {
  const auto read = [&](const char* name, auto store) {
    const std::string value = macros.expand(fmt::format("$({})", name));
    try {
      if (!value.empty()) store(value);
    } catch (const InputError& mistake) {
      throw InputError(fmt::format("{}: {}", name, mistake.what()));
    }
  };
  read("request_cpus",
       [&](const std::string& text) { step.needs.cores = parse_count(text, 1, limits::kCores); });
  read("request_gpus",
       [&](const std::string& text) { step.needs.gpus = parse_count(text, 0, limits::kCores); });
  read("request_memory", [&](const std::string& text) { step.needs.memory = parse_requested_memory(text); });
  read("universe", [](const std::string& text) {
    const std::string universe = in_lower_case(text);
    if (universe != "vanilla" && universe != "local" && universe != "scheduler")
      throw InputError(fmt::format("'{}' is not supported; vanilla, local and scheduler are", text));
  });
}

std::string one_copy(const Macros& macros) {
  const auto value = [&](const char* name) { return macros.expand(fmt::format("$({})", name)); };
  const std::string executable = value("executable");
  if (executable.empty()) throw InputError("it names no executable");
  std::string command = "(";
  if (const std::string dir = value("initialdir"); !dir.empty())
    command += "cd " + Macros::as_shell_word(dir) + " && ";
  command += "exec env";
  for (const std::string& variable : condor_words(value("environment"), ";")) {
    if (!is_variable_name(trimmed(variable.substr(0, variable.find('=')))) ||
        variable.find('=') == std::string::npos)
      throw InputError(fmt::format("environment: '{}' is not NAME=value", one_line(variable)));
    command += " " + Macros::as_shell_word(trimmed(variable));
  }
  command += executable.starts_with('/') ? " " : R"( "$weft_dir"/)";
  command += Macros::as_shell_word(executable);
  for (const std::string& word : condor_words(value("arguments"), " \t"))
    command += " " + Macros::as_shell_word(word);
  for (const auto& [name, arrow] : {std::pair("input", " <"), {"output", " >"}, {"error", " 2>"}}) {
    const std::string path = value(name);
    if (path.empty()) continue;
    const bool shares_output = name == std::string_view("error") && path == value("output");
    command += arrow + (shares_output ? "&1" : Macros::as_shell_word(path));
  }
  return command + ")";
}

}  // namespace

SubmitFile::SubmitFile(std::string_view text, std::string source) : source_(std::move(source)) {
  std::set<std::string> ignored;
  const std::string lower_text = in_lower_case(text);
  for (const auto& [statement, line] : statements_in(text)) {
    const std::size_t equals = statement.find('=');
    const std::string first = in_lower_case(statement.substr(0, statement.find_first_of(" \t=")));
    if (queue_line_ > 0) throw FileError(source_, line, "anything after the first queue is not supported");
    if (first == "queue") {
      queue_line_ = line;
      copies_ = trimmed(std::string_view(statement).substr(0, statement.find('#')).substr(first.size()));
      if (copies_.find_first_of(" \t") != std::string::npos)
        throw FileError(source_, line,
                        "queue with in, from or matching is not supported; give each item a JOB");
      continue;
    }
    if (equals == std::string::npos ||
        trimmed(std::string_view(statement).substr(0, equals)).size() != first.size()) {
      throw FileError(
          source_, line,
          fmt::format("'{}' is not supported: a node's file is a batch script that starts with #!, or "
                      "lines of name = value and then queue",
                      one_line(first.substr(0, limits::kNameBytes))));
    }
    const std::string name = usual_spelling(first);
    if (starts_with_any(name, {"container_", "docker_", "+singularity", "grid_resource", "machine_count"}))
      throw FileError(source_, line, first + " is not supported");
    if (!is_honoured(name) && lower_text.find("$(" + name) == std::string::npos) ignored.insert(first);
    commands_.emplace_back(name, trimmed(std::string_view(statement).substr(equals + 1)));
  }
  if (queue_line_ == 0)
    throw FileError(source_, 1, "it has no queue line, and no #! line as a batch script has");
  if (!ignored.empty()) warning_ = fmt::format("{}: not honoured: {}", source_, fmt::join(ignored, ", "));
}

std::pair<std::string, std::string> SubmitFile::command_for(Macros macros, Step& step) const try {
  for (const auto& [name, value] : std::views::reverse(commands_)) {
    if (!macros.has(name)) macros.define(name, value);
  }
  for (const char* name : {"Process", "ProcId", "Step"}) macros.define(name, Macros::for_shell("$weft_copy"));
  read_requests(macros, step);
  const int copies = copies_.empty() ? 1 : parse_count(macros.expand(copies_), 1, limits::kCores);
  return {fmt::format("weft_dir=$PWD\nfor weft_copy in {{0..{}}}; do {} || exit; done", copies - 1,
                      one_copy(macros)),
          macros.expand("$(executable)")};
} catch (const InputError& mistake) {
  throw FileError(source_, queue_line_, fmt::format("for node '{}': {}", step.name, mistake.what()));
}

}  // namespace weft::formats
