#include "base/hostlist.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft {
namespace {

constexpr int kLargestNodeNumber = 999'999'999;
constexpr std::size_t kLongestNodeName = 255;

void require_at_most(std::size_t count, std::size_t most) {
  if (count > most) throw InputError(fmt::format("the list names more than the limit of {} nodes", most));
}

/// Expands the text inside one pair of brackets, such as `01-08,12`.
std::vector<std::string> expand_numbers(std::string_view ranges, std::size_t most) {
  std::vector<std::string> numbers;
  for (const std::string& range : split(ranges, ',')) {
    const std::string first = range.substr(0, range.find('-'));
    const int low = parse_count(first, 0, kLargestNodeNumber);
    const int high =
        first == range ? low : parse_count(range.substr(first.size() + 1), low, kLargestNodeNumber);
    require_at_most(numbers.size() + (high - low + 1), most);
    for (int number = low; number <= high; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, first.size()));
  }
  return numbers;
}

/// Takes one name, with its brackets, from the front of `list`.
std::vector<std::string> take_names(std::string_view& list, std::size_t most) {
  std::vector<std::string> names{""};
  while (!list.empty() && list.front() != ',' && list.front() != ' ') {
    std::vector<std::string> endings;
    if (list.front() == '[') {
      const std::size_t close = list.find(']');
      if (close != std::string_view::npos) endings = expand_numbers(list.substr(1, close - 1), most);
      if (endings.empty()) throw InputError("write a range of nodes like old[01-08]");
      list.remove_prefix(close + 1);
    } else if (std::isalnum(static_cast<unsigned char>(list.front())) != 0 ||
               list.find_first_of("._-") == 0) {
      endings.emplace_back(1, list.front());
      list.remove_prefix(1);
    } else {
      throw InputError("a node's name has only letters, digits, '.', '_' and '-'");
    }
    require_at_most(names.size() * endings.size(), most);
    if (names.front().size() >= kLongestNodeName)
      throw InputError("a node's name has at most 255 characters");
    std::vector<std::string> longer;
    for (const std::string& name : names) {
      for (const std::string& ending : endings) longer.push_back(name + ending);
    }
    names = std::move(longer);
  }
  return names;
}

/// A node's name, split around the last number before any domain.
struct NumberedName {
  std::string_view stem;
  std::string_view digits;
  std::string_view domain;

  explicit NumberedName(std::string_view name) {
    const std::string_view host =
        std::isdigit(static_cast<unsigned char>(name.back())) != 0 ? name : name.substr(0, name.find('.'));
    stem = host.substr(0, host.find_last_not_of("0123456789") + 1);
    digits = host.substr(stem.size());
    domain = name.substr(host.size());
  }
  bool has_number() const { return !digits.empty() && digits.size() < 9; }
};

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most) {
  std::vector<std::string> all;
  while (true) {
    list.remove_prefix(std::min(list.find_first_not_of(", "), list.size()));
    if (list.empty()) return all;
    for (std::string& name : take_names(list, most)) all.push_back(std::move(name));
    require_at_most(all.size(), most);
  }
}

std::string compress_hostlist(const std::vector<std::string>& names) {
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < names.size();) {
    const NumberedName start(names[first]);
    std::size_t count = 1;
    if (start.has_number()) {
      const std::size_t number = parse_count(start.digits, 0, kLargestNodeNumber);
      while (first + count < names.size() &&
             names[first + count] ==
                 fmt::format("{}{:0{}}{}", start.stem, number + count, start.digits.size(), start.domain)) {
        ++count;
      }
    }
    const NumberedName last(names[first + count - 1]);
    parts.push_back(count == 1
                        ? names[first]
                        : fmt::format("{}[{}-{}]{}", start.stem, start.digits, last.digits, start.domain));
    first += count;
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace weft
