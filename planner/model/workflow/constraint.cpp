#include "weft/model/workflow/constraint.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

Constraint Constraint::parse(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, ',', '&');
  const bool any_will_do = plain.find('|') != std::string::npos;
  if (plain.find_first_of(any_will_do ? "[]()*!&" : "[]()*!") != std::string::npos) {
    throw InputError(fmt::format("'{}' is not of the form a, a&b or a|b", text));
  }
  Constraint constraint{.any_will_do = any_will_do};
  for (const std::string& part : split(plain, any_will_do ? '|' : '&')) {
    const std::vector<std::string> words = split(part, ' ');
    if (words.size() != 1) throw InputError(fmt::format("'{}' needs one & or | between features", text));
    constraint.features.push_back(words.front());
  }
  return constraint;
}

bool Constraint::admits(const std::vector<std::string>& node_features) const {
  const auto has = [&](const std::string& feature) { return std::ranges::count(node_features, feature) > 0; };
  if (!partitions.empty() && std::ranges::none_of(partitions, has, partition_feature)) return false;
  return features.empty() ||
         (any_will_do ? std::ranges::any_of(features, has) : std::ranges::all_of(features, has));
}

std::string to_text(const Constraint& constraint) {
  std::string text = fmt::to_string(fmt::join(constraint.features, constraint.any_will_do ? "|" : "&"));
  if (constraint.partitions.empty()) return text;
  return fmt::format("{}{}in partition {}", text, text.empty() ? "" : " ",
                     fmt::join(constraint.partitions, ","));
}

}  // namespace weft
