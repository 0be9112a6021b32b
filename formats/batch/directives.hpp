#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "weft/base/input_error.hpp"

namespace weft::formats {

/// The #SBATCH lines of one script, by each option's full name. If two set an option, the later one wins.
class Directives {
 public:
  struct Given {
    std::string value;
    int line = 0;
  };

  /// A job that a driver submits may also wait, be held, or wrap a command.
  enum class For : std::uint8_t { task, captured_job };

  /// Throws a FileError for an option that weft cannot honour. `source` must outlive it.
  Directives(std::string_view text, const std::string& source, For use = For::task);

  /// Sets an option as a command line would, over the script's lines. Throws an InputError if weft cannot
  /// honour it.
  void set(const std::string& name, const std::string& value, int line = 0);

  const std::map<std::string, Given>& all() const { return all_; }
  bool has(const std::string& name) const { return all_.contains(name); }
  std::string text(const std::string& name) const { return has(name) ? all_.at(name).value : ""; }
  /// The first #SBATCH line that sbatch would ignore.
  std::optional<int> stray_line() const { return stray_line_; }

  /// Gives nothing if the option is absent, and gives the parser's InputError the option's line.
  template <class Parse>
  auto parse(const std::string& name, Parse parser) const -> std::optional<decltype(parser(std::string()))> {
    const auto given = all_.find(name);
    if (given == all_.end()) return std::nullopt;
    try {
      return parser(given->second.value);
    } catch (const InputError& mistake) {
      throw FileError(*source_, given->second.line, fmt::format("--{}: {}", name, mistake.what()));
    }
  }

 private:
  void add(std::string_view words, int line);

  const std::string* source_;
  For use_;
  std::map<std::string, Given> all_;
  std::optional<int> stray_line_;
};

}  // namespace weft::formats
