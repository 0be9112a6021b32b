#include "shims/options.hpp"

#include <algorithm>

#include <getopt.h>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

/// getopt gives this plus an option's position for its long name.
constexpr int kFirstLong = 256;

std::string letters_of(std::span<const Options::Spec> known) {
  std::string letters;
  for (const Options::Spec& spec : known) {
    if (spec.letter == 0) continue;
    letters += spec.letter;
    if (spec.takes != sbatch::Takes::nothing) letters += spec.takes == sbatch::Takes::value ? ":" : "::";
  }
  return letters;
}

std::vector<option> long_options_of(std::span<const Options::Spec> known) {
  std::vector<option> options;
  for (const Options::Spec& spec : known) {
    const int if_any = spec.takes == sbatch::Takes::value ? required_argument : optional_argument;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each name is a literal
    options.push_back({spec.name.data(), spec.takes == sbatch::Takes::nothing ? no_argument : if_any, nullptr,
                       kFirstLong + static_cast<int>(options.size())});
  }
  options.emplace_back();
  return options;
}

}  // namespace

Options::Options(std::span<const Spec> known, os::Arguments arguments, bool ends_at_word) {
  arguments.insert(arguments.begin(), "weft");
  std::vector<char*> words;
  for (std::string& word : arguments) words.push_back(word.data());
  const std::string letters = (ends_at_word ? "+:" : ":") + letters_of(known);
  const std::vector<option> long_options = long_options_of(known);
  optind = 0;
  for (int found = 0; (found = getopt_long(static_cast<int>(words.size()), words.data(), letters.c_str(),
                                           long_options.data(), nullptr)) != -1;) {
    if (found == '?' || found == ':') {
      const std::string typed =
          optopt > 0 && optopt < kFirstLong ? std::string{'-', static_cast<char>(optopt)} : words[optind - 1];
      throw InputError(found == ':' ? typed + " needs a value" : "weft cannot honour " + one_line(typed));
    }
    const Spec& spec =
        found >= kFirstLong ? known[found - kFirstLong] : *std::ranges::find(known, found, &Spec::letter);
    given_.push_back({std::string(spec.name), optarg == nullptr ? "" : optarg});
  }
  words_.assign(words.begin() + optind, words.end());
}

std::optional<std::string> Options::find(std::string_view name) const {
  const auto last =
      std::ranges::find(given_.rbegin(), given_.rend(), name, &sbatch::CommandLine::Option::name);
  return last == given_.rend() ? std::nullopt : std::optional(last->value);
}

std::vector<std::string> Options::list(std::string_view name) const {
  std::vector<std::string> items;
  for (const auto& [other, value] : given_) {
    if (other == name) std::ranges::move(split(value, ','), std::back_inserter(items));
  }
  return items;
}

os::Arguments Options::all_but(std::initializer_list<std::string_view> names) const {
  os::Arguments flags;
  for (const auto& [name, value] : given_) {
    if (std::ranges::count(names, name) == 0) flags.push_back(flag_for(name, value));
  }
  return flags;
}

std::string flag_for(const std::string& name, const std::string& value) {
  return "--" + name + (value.empty() ? "" : "=" + value);
}

}  // namespace weft::shims
