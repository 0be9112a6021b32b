#include "formats/workflow/script_reader.hpp"

namespace weft::formats {
namespace {

/// Quotes text as one word in which bash expands `$name` and `${name}`, and nothing else.
std::string word_with_variables(std::string_view text) {
  std::string word = "\"";
  for (std::size_t next = 0; next < text.size(); ++next) {
    const std::string_view rest = text.substr(next);
    const bool is_dollar_sign = rest.starts_with("$$") || rest.starts_with("$(") || rest.starts_with("$[");
    if (is_dollar_sign || rest.find_first_of("\"`\\") == 0) word += '\\';
    word += text[next];
    if (rest.starts_with("$$")) ++next;
  }
  return word + '"';
}

}  // namespace

const BatchScript& ScriptReader::read(const std::string& path, const YamlValue& typed) {
  if (const auto known = scripts_.find(path); known != scripts_.end()) return known->second;
  std::string bytes;
  try {
    bytes = origin_->read_script(path);
  } catch (const InputError& unreadable) {
    throw typed.error(
        std::string(unreadable.what()) +
        (path.find(' ') == std::string::npos ? "" : "; give arguments in a list, as in [job.sh, a, b]"));
  }
  return scripts_.try_emplace(path, bytes, path, origin_->folder).first->second;
}

void ScriptReader::warn_about(const BatchScript& script) {
  if (warned_about_.insert(&script).second) script.add_warnings_to(*workflow_);
}

const BatchScript& ScriptReader::apply(const YamlValue& value, Step& step) {
  const std::vector<YamlValue> words = value.items();
  if (words.empty() || words.front().text().empty()) throw value.error("script: name a batch script");
  const Task any_member{.name = step.name};
  const Environment environment = [&](const std::string& name) { return origin_->variable(name); };
  std::string path;
  try {
    path = Scope{&any_member, &step, &environment}.expand(words.front());
  } catch (const FileError&) {
    throw value.error(
        "script: its path may use only env, params and the environment, as a sweep's members share one "
        "script");
  }
  const BatchScript& script = read(path, words.front());
  script.apply_to(step);
  std::string command = "exec " + script.command();
  for (const YamlValue& argument : std::span(words).subspan(1))
    command += " " + word_with_variables(read_argument(argument));
  step.command = std::move(command);
  return script;
}

}  // namespace weft::formats
