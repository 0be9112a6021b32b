#include "planner/learning/definition.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <xxhash.h>

#include "planner/learning/past_run.hpp"

namespace weft {
namespace {

void add_word_hashes(std::string_view text, std::set<std::uint32_t>& hashes) {
  constexpr std::string_view kSeparators = " \t\r\n=";
  for (std::size_t start = text.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(kSeparators, start), text.size());
    hashes.insert(XXH32(&text[start], end - start, 0));
    start = text.find_first_not_of(kSeparators, end);
  }
}

}  // namespace

Definition Definition::of(const Step& step) {
  constexpr std::size_t kMostWords = 48;
  std::set<std::uint32_t> hashes;
  if (const auto* script = std::get_if<std::string>(&step.command)) {
    add_word_hashes(*script, hashes);
  } else {
    for (const std::string& argument : std::get<std::vector<std::string>>(step.command))
      add_word_hashes(argument, hashes);
  }
  for (const auto& [name, value] : step.env) {
    add_word_hashes(name, hashes);
    add_word_hashes(value, hashes);
  }
  Definition definition{step_key(step), {hashes.begin(), hashes.end()}};
  // Two similar texts share most of their smallest hashes.
  definition.words.resize(std::min(hashes.size(), kMostWords));
  return definition;
}

bool Definition::is_close_to(const Definition& other) const {
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(words, other.words, std::back_inserter(shared));
  return !shared.empty() && 4 * shared.size() >= words.size() + other.words.size();
}

std::uint64_t definition_key(const Step& step) {
  std::string text = fmt::format("{}\n{}\n{}", step.name, step.needs.cores,
                                 step.estimate.at_unit_speed.value_or(Seconds{-1}).count());
  for (const auto& [place, time] : step.estimate.by_place)
    text += fmt::format("\n{} {}", place, time.count());
  return XXH3_64bits(text.data(), text.size());
}

}  // namespace weft
