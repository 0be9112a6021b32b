#include "formats/workflow/parameters.hpp"

#include <ranges>

#include <fmt/format.h>

#include "base/suggest.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

namespace {

void require_declared(const Variables& given, const Variables& declared, const std::string& source) {
  const auto keys = std::views::keys(declared);
  const std::vector<std::string_view> names(keys.begin(), keys.end());
  for (const std::string& name : std::views::keys(given)) {
    if (std::ranges::count(names, name) > 0) continue;
    throw InputError(fmt::format("{} has no parameter '{}'{}", source, name,
                                 names.empty() ? "; declare it under the top-level key 'params'"
                                               : suggestion_or_choices(name, names)));
  }
}

}  // namespace

bool lacks_value(const YamlValue& value) {
  if (value.is_list() || value.is_map() || value.is_quoted()) return false;
  return value.is_empty() || value.text() == "null" || value.text() == "~";
}

std::string read_parameter_value(const YamlValue& value) {
  if (!value.is_list()) return read_argument(value);
  std::string text;
  for (const YamlValue& item : value.items()) {
    if (item.text().empty() || item.text().find_first_of(" ,\t\n") != std::string_view::npos)
      throw item.error(
          "an item of a parameter cannot be empty, or hold a space or a comma; use a table for such values");
    text += (text.empty() ? "" : " ") + read_argument(item);
  }
  return text;
}

Variables settle_parameters(const std::optional<YamlValue>& declared, const Origin& origin) {
  Variables parameters;
  std::optional<YamlValue> lacking;
  for (const auto& [key, value] : declared ? declared->entries("parameter") : std::vector<YamlEntry>()) {
    const std::string name = read_variable_name(key);
    if (name == "PATH" || name == "HOME" || name.starts_with("SLURM"))
      throw key.error(
          fmt::format("the parameter '{}' would replace a variable that tasks need; rename it", name));
    const std::optional<std::string> given = origin.parameter(name);
    if (!given && lacks_value(value)) lacking = key;
    parameters.emplace_back(name, given.value_or(read_parameter_value(value)));
  }
  if (origin.depth == 0) require_declared(origin.settings->parameters, parameters, origin.source);
  if (lacking)
    throw lacking->error(fmt::format(
        "the parameter '{0}' has no default; give it with {1}", lacking->text(),
        origin.depth > 0 ? "the env of the task that reads this file"
                         : fmt::format("--set {0}=VALUE (with sbatch, --dag-set)", lacking->text())));
  return parameters;
}

std::string fill_parameters(std::string_view text, const Origin& origin) {
  std::string filled;
  for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    filled += text.substr(0, dollar);
    text.remove_prefix(dollar);
    const std::size_t signs = text.starts_with("$$") ? 2 : 1;
    const bool is_braced = text.substr(signs).starts_with('{');
    const std::string_view rest = text.substr(signs + (is_braced ? 1 : 0));
    const std::string name(rest.substr(0, name_length(rest)));
    const auto value =
        is_braced && !rest.substr(name.size()).starts_with('}') ? std::nullopt : origin.parameter(name);
    if (signs == 2) {
      filled += value ? "$" : "$$";
      text.remove_prefix(2);
      continue;
    }
    filled += value.value_or("$");
    text.remove_prefix(value ? name.size() + (is_braced ? 3 : 1) : 1);
  }
  return filled.append(text);
}

}  // namespace weft::formats
