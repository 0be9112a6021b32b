#include "formats/batch/array_and_export.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/values.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

void read_array(const std::string& text, BatchSettings& settings) {
  constexpr int kLargestIndex = 4'000'000;
  const std::size_t percent = text.find('%');
  if (percent != std::string::npos)
    settings.most_at_once = parse_count(text.substr(percent + 1), 1, kLargestIndex);
  std::vector<int> indices;
  for (const std::string& part : split(text.substr(0, percent), ',')) {
    const std::string range = part.substr(0, part.find(':'));
    const int stride = range == part ? 1 : parse_count(part.substr(range.size() + 1), 1, kLargestIndex);
    const int first = parse_count(range.substr(0, range.find('-')), 0, kLargestIndex);
    const int last = parse_count(range.substr(range.find('-') + 1), first, kLargestIndex);
    if (indices.size() + ((last - first) / stride) >= limits::kTasks) throw InputError(limits::past_tasks());
    for (int index = first; index <= last; index += stride) indices.push_back(index);
  }
  if (indices.empty()) throw InputError("it names no index");
  sort_and_drop_repeats(indices);
  for (const int index : indices) settings.indices.push_back(std::to_string(index));
}

Variables read_export(const std::string& text, BatchSettings& settings) {
  std::vector<std::string> entries(1);
  for (char quote = 0; const char letter : text) {
    const bool is_quote = quote == 0 ? letter == '"' || letter == '\'' : letter == quote;
    if (is_quote) quote = quote == 0 ? letter : '\0';
    if (letter == ',' && quote == 0) {
      entries.emplace_back();
    } else if (!is_quote) {
      entries.back() += letter;
    }
  }
  std::erase(entries, "");
  Variables values;
  settings.exports = Export::named;
  for (const std::string& entry : entries) {
    const std::string name = entry.substr(0, entry.find('='));
    if (!is_variable_name(name)) throw InputError(fmt::format("'{}' cannot name a variable", one_line(name)));
    if (name != entry) {
      values.emplace_back(name, entry.substr(name.size() + 1));
    } else if (in_lower_case(name) == "all") {
      settings.exports = Export::all;
    } else if (in_lower_case(name) == "nil") {
      settings.exports = Export::nothing;
    } else if (in_lower_case(name) != "none") {
      settings.exported_names.push_back(name);
    }
  }
  return values;
}

Variables array_variables(std::int64_t count, std::int64_t first, std::int64_t second, std::int64_t last) {
  const bool is_even = count > 1 && last == first + ((second - first) * (count - 1));
  return {{"SLURM_ARRAY_TASK_COUNT", std::to_string(count)},
          {"SLURM_ARRAY_TASK_MIN", std::to_string(first)},
          {"SLURM_ARRAY_TASK_MAX", std::to_string(last)},
          {"SLURM_ARRAY_TASK_STEP", std::to_string(is_even ? second - first : 1)}};
}

Variables array_variables(const BatchSettings& settings) {
  const std::vector<std::string>& indices = settings.indices;
  if (indices.empty()) return {};
  return array_variables(std::ssize(indices), std::stoi(indices.front()),
                         std::stoi(indices[indices.size() > 1 ? 1 : 0]), std::stoi(indices.back()));
}

}  // namespace weft::formats
