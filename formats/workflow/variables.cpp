#include "formats/workflow/variables.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"

namespace weft::formats {
namespace {

std::optional<std::string> pattern_in(const Scope& scope, const std::string& name) {
  if (scope.sweep == nullptr || !scope.sweep->is_open()) return std::nullopt;
  if (name == "WEFT_TASK") return scope.task->name + ".*";
  if (auto pattern = scope.sweep->pattern_for(name)) return pattern;
  const bool is_known = name.starts_with("WEFT_") ||
                        std::ranges::count(scope.step->env, name, &Variables::value_type::first) > 0 ||
                        (*scope.environment)(name);
  return scope.sweep->has_unread_table() && !is_known ? std::optional<std::string>("*") : std::nullopt;
}

std::string value_in(const Scope& scope, const std::string& name, const YamlValue& where) {
  if (auto pattern = pattern_in(scope, name)) return *pattern;
  std::vector<std::string_view> known{"WEFT_LOCAL", "WEFT_TASK"};
  for (const Variables* variables : {&scope.task->variables, &scope.step->env}) {
    for (const auto& [variable, value] : *variables) {
      if (variable == name) return value;
      known.push_back(variable);
    }
  }
  if (scope.parameters != nullptr)
    std::ranges::copy(std::views::keys(*scope.parameters), std::back_inserter(known));
  if (name == "WEFT_TASK") return scope.task->name;
  if (name == "WEFT_LOCAL") {
    if (where.text().rfind(name) > 2) throw where.error("$WEFT_LOCAL can only start a path");
    return std::string(kLocalFolder);
  }
  if (const auto value = (*scope.environment)(name)) return *value;
  if (name.starts_with("WEFT_"))
    throw where.error(fmt::format("${} is not known until the task starts", name));

  const auto prefix =
      std::ranges::find_if(known, [&](std::string_view variable) { return name.starts_with(variable); });
  throw where.error(fmt::format(
      "'{}' uses ${}, which is not in foreach, env, params or the environment{}", where.text(), name,
      prefix == known.end()
          ? suggestion(name, known)
          : fmt::format("; did you mean \"${{{}}}{}\"?", *prefix, name.substr(prefix->size()))));
}

void append_escaped(std::string_view value, std::string_view escaped, std::string& text) {
  for (const char letter : value) {
    if (escaped.find(letter) != std::string_view::npos) text += '\\';
    text += letter;
  }
}

/// `--set out=$TYPO` must not send the outputs to the root of the file system.
void refuse_empty_folder(const Scope& scope, const std::string& name, const YamlValue& typed) {
  if (scope.parameters != nullptr &&
      std::ranges::count(*scope.parameters, name, &Variables::value_type::first) > 0)
    throw typed.error(
        fmt::format("'{}' would start at /, as the parameter {} is empty; use . for the workflow's folder",
                    typed.text(), name));
}

std::string expand_in(const Scope& scope, const YamlValue& typed, std::string_view escaped) {
  std::string_view rest = typed.text();
  std::string expanded;
  for (std::size_t dollar = rest.find('$'); dollar != std::string_view::npos; dollar = rest.find('$')) {
    expanded += rest.substr(0, dollar);
    rest.remove_prefix(dollar + 1);
    const bool braced = rest.starts_with('{');
    const std::size_t length = name_length(rest.substr(braced ? 1 : 0));
    if (braced && (length == 0 || !rest.substr(length + 1).starts_with('}'))) {
      throw typed.error(fmt::format("'{}': only a plain ${{name}} is expanded here", typed.text()));
    }
    if (length == 0) {
      expanded += '$';
      if (rest.starts_with('$')) rest.remove_prefix(1);
      continue;
    }
    const std::string name(rest.substr(braced ? 1 : 0, length));
    append_escaped(value_in(scope, name, typed), escaped, expanded);
    rest.remove_prefix(length + (braced ? 2 : 0));
    if (expanded.empty() && rest.starts_with('/')) refuse_empty_folder(scope, name, typed);
    if (expanded.size() > limits::kPathBytes) break;
  }
  expanded += rest;
  if (expanded.size() > limits::kPathBytes) {
    throw typed.error(fmt::format("this is longer than the limit of {} bytes", limits::kPathBytes));
  }
  return expanded;
}

}  // namespace

std::size_t name_length(std::string_view text) {
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return 0;
  const auto ends_name = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; };
  return std::ranges::find_if(text, ends_name) - text.begin();
}

bool is_variable_name(std::string_view name) { return !name.empty() && name_length(name) == name.size(); }

std::string read_variable_name(const YamlValue& key) {
  const std::string_view name = key.text();
  if (!is_variable_name(name)) {
    throw key.error(
        fmt::format("'{}' cannot name a variable; use letters, digits and _, and no digit first", name));
  }
  if (name.starts_with("WEFT_"))
    throw key.error(fmt::format("'{}': names that start with WEFT_ are weft's own", name));
  return std::string(name);
}

std::string read_argument(const YamlValue& value) {
  if (value.text().size() > limits::kArgumentBytes) {
    throw value.error(
        fmt::format("this is longer than the limit of {} bytes; put it in a file", limits::kArgumentBytes));
  }
  return std::string(value.text());
}

Mentions variables_in(std::string_view text) {
  Mentions names;
  for (std::size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
    text.remove_prefix(dollar + (text.substr(dollar).starts_with("${") ? 2 : 1));
    if (name_length(text) > 0) names.emplace(text.substr(0, name_length(text)));
  }
  return names;
}

bool Scope::varies(const YamlValue& typed) const {
  return sweep != nullptr && sweep->is_open() &&
         std::ranges::any_of(variables_in(typed.text()),
                             [&](const std::string& name) { return pattern_in(*this, name).has_value(); });
}

std::string Scope::expand(const YamlValue& typed) const { return expand_in(*this, typed, ""); }

std::string Scope::expand_pattern(const YamlValue& typed) const {
  return expand_in(*this, typed, "*?[{},\\");
}

std::string with_plain_dollars(std::string_view text) {
  std::string typed;
  for (const char letter : text) typed.append(letter == '$' ? 2 : 1, letter);
  return typed;
}

}  // namespace weft::formats
