#include "runtime/capture/dependency.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

constexpr auto kTypeNames =
    std::to_array<std::string_view>({"after", "afterany", "afterok", "afternotok", "aftercorr", "singleton"});

Dependency::Term term_on(Dependency::Type type, std::string_view job) {
  const std::size_t plus = std::min(job.find('+'), job.size());
  const auto name = parse_job_name(job.substr(0, plus));
  if (!name) throw InputError(kDependencyProblem);
  Dependency::Term term{type, *name};
  if (plus < job.size() && std::from_chars(job.begin() + plus + 1, job.end(), term.minutes).ptr != job.end())
    throw InputError(kDependencyProblem);
  return term;
}

void add_terms(const std::string& part, std::vector<Dependency::Term>& terms) {
  using enum Dependency::Type;
  if (part == "singleton") return terms.push_back({singleton});
  const std::vector<std::string> words = split(part, ':');
  if (words.size() == 1 && words.front() == part) return terms.push_back(term_on(afterany, part));
  if (words.size() < 2) throw InputError(kDependencyProblem);
  // No captured job has a burst buffer.
  const auto* const name =
      std::ranges::find(kTypeNames, words.front() == "afterburstbuffer" ? "afterany" : words.front());
  if (name == kTypeNames.end() || *name == "singleton") throw InputError(kDependencyProblem);
  for (std::size_t word = 1; word < words.size(); ++word)
    terms.push_back(term_on(static_cast<Dependency::Type>(name - kTypeNames.begin()), words[word]));
}

}  // namespace

Dependency Dependency::parse(std::string_view text) {
  Dependency dependency{.takes_any = text.find('?') != std::string_view::npos};
  if (text.empty() || text == "0") return dependency;
  std::string list = in_lower_case(text);
  std::ranges::replace(list, '?', ',');
  const std::vector<std::string> parts = split(list, ',');
  if (std::ssize(parts) != std::ranges::count(list, ',') + 1) throw InputError(kDependencyProblem);
  for (const std::string& part : parts) add_terms(part, dependency.terms);
  return dependency;
}

std::string_view to_text(Dependency::Type type) { return kTypeNames.at(static_cast<std::size_t>(type)); }

}  // namespace weft::capture
