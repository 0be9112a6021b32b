#include "formats/dagman/submit_job.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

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

void read_requests(const Macros& macros, SubmitJob& job) {
  const auto read = [&](const char* name, auto store) {
    const std::string value = macros.value(name);
    try {
      if (!value.empty()) store(value);
    } catch (const InputError& mistake) {
      throw InputError(fmt::format("{}: {}", name, mistake.what()));
    }
  };
  read("request_cpus",
       [&](const std::string& text) { job.needs.cores = parse_count(text, 1, limits::kCores); });
  read("request_gpus",
       [&](const std::string& text) { job.needs.gpus = parse_count(text, 0, limits::kCores); });
  read("request_memory", [&](const std::string& text) { job.needs.memory = parse_requested_memory(text); });
  read("universe", [](const std::string& text) {
    const std::string universe = in_lower_case(text);
    if (universe != "vanilla" && universe != "local" && universe != "scheduler")
      throw InputError(fmt::format("'{}' is not supported; vanilla, local and scheduler are", text));
  });
}

bool is_true(const Macros& macros, const char* name, bool if_absent) {
  const std::string value = in_lower_case(macros.value(name));
  return value.empty() ? if_absent : value.starts_with('t') || value.starts_with('y');
}

std::vector<std::string> list_in(const Macros& macros, const char* name, char separator) {
  std::string text = macros.value(name);
  std::erase(text, '"');
  std::vector<std::string> items;
  for (const std::string& item : split(text, separator)) {
    if (item.find("://") != std::string::npos)
      throw InputError(fmt::format("{}: a URL such as '{}' is not supported", name, one_line(item)));
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  }
  return items;
}

Variables remaps_of(const Macros& macros) {
  Variables remaps;
  for (const std::string& entry : list_in(macros, "transfer_output_remaps", ';')) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("transfer_output_remaps: '{}' is not name = path", one_line(entry)));
    remaps.emplace_back(trimmed(std::string_view(entry).substr(0, equals)),
                        trimmed(std::string_view(entry).substr(equals + 1)));
  }
  return remaps;
}

/// On a shared file system HTCondor transfers only if it is told to. A job that names files to transfer was
/// written for a pool without one.
bool transfers_files(const Macros& macros) {
  const std::string universe = in_lower_case(macros.value("universe"));
  const std::string wish = in_lower_case(macros.value("should_transfer_files"));
  if (wish == "no" || universe == "local" || universe == "scheduler") return false;
  return wish == "yes" || std::ranges::any_of(std::array{"transfer_input_files", "transfer_output_files",
                                                         "transfer_output_remaps"},
                                              [&](const char* name) { return !macros.value(name).empty(); });
}

std::string transfer_words(const Macros& macros) {
  std::string words = " private";
  if (is_true(macros, "transfer_executable", true)) words += " copy-program";
  if (is_true(macros, "preserve_relative_paths", false)) words += " keep-paths";
  if (in_lower_case(macros.value("when_to_transfer_output")) == "on_success") words += " only-on-success";
  if (!macros.value("transfer_output_files").empty()) words += " only-named";
  for (const std::string& path : list_in(macros, "transfer_input_files", ','))
    words += " in " + Macros::as_shell_word(path);
  if (const std::string input = macros.value("input");
      !input.empty() && input != "/dev/null" && is_true(macros, "transfer_input", true) &&
      words.find(" in " + Macros::as_shell_word(input)) == std::string::npos)
    words += " in " + Macros::as_shell_word(input);
  for (const std::string& path : list_in(macros, "transfer_output_files", ','))
    words += " out " + Macros::as_shell_word(path);
  for (const auto& [name, path] : remaps_of(macros))
    words += fmt::format(" remap {} {}", Macros::as_shell_word(name), Macros::as_shell_word(path));
  return words;
}

std::string environment_words(const Macros& macros, std::string_view before_each) {
  std::string words;
  for (const std::string& variable : condor_words(macros.value("environment"), ";")) {
    if (!is_variable_name(trimmed(variable.substr(0, variable.find('=')))) ||
        variable.find('=') == std::string::npos)
      throw InputError(fmt::format("environment: '{}' is not NAME=value", one_line(variable)));
    words.append(before_each).append(Macros::as_shell_word(trimmed(variable)));
  }
  return words;
}

std::string redirections(const Macros& macros) {
  const Variables remaps = transfers_files(macros) ? remaps_of(macros) : Variables();
  std::string text;
  for (const auto& [name, arrow] : {std::pair("input", " <"), {"output", " >"}, {"error", " 2>"}}) {
    const std::string path = macros.value(name);
    if (path.empty()) continue;
    const auto remap = std::ranges::find(remaps, path, &Variables::value_type::first);
    const bool is_remapped = remap != remaps.end() && name != std::string_view("input");
    const bool shares_output = name == std::string_view("error") && path == macros.value("output");
    text += arrow + (shares_output ? "&1" : Macros::as_shell_word(is_remapped ? remap->second : path));
  }
  return text;
}

}  // namespace

bool is_executable(const std::filesystem::path& file) { return access(file.c_str(), X_OK) == 0; }

SubmitJob::SubmitJob(const Macros& macros, const std::filesystem::path& folder, bool notes_signal)
    : executable(macros.value("executable")) {
  read_requests(macros, *this);
  if (executable.empty()) throw InputError("it names no executable");
  if (const std::string dir = macros.value("initialdir"); !dir.empty())
    command += "cd " + Macros::as_shell_word(dir) + " || exit\n";
  const bool transfers = transfers_files(macros);
  if (transfers || notes_signal || !is_executable(folder / executable)) {
    command += fmt::format("exec {}{}{}{} run", kDagJob, notes_signal ? kSignalWords : "",
                           transfers ? transfer_words(macros) : "", environment_words(macros, " env "));
  } else {
    command += "exec env" + environment_words(macros, " ");
  }
  command += (executable.starts_with('/') ? " " : R"( "$weft_dir"/)") + Macros::as_shell_word(executable);
  for (const std::string& word : condor_words(macros.value("arguments"), " \t"))
    command += " " + Macros::as_shell_word(word);
  command += redirections(macros);
}

}  // namespace weft::formats
