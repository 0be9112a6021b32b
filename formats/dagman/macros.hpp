#pragma once

#include <map>
#include <string>
#include <vector>

namespace weft::formats {

/// HTCondor's `$(name)`, where names are in any case.
class Macros {
 public:
  void define(std::string_view name, std::string value);
  /// Gives the value of a macro, expanded.
  std::string value(std::string_view name) const;
  /// They are in lower case.
  std::vector<std::string> names() const;
  bool is_defined(const std::string& name) const { return values_.contains(name); }
  /// An unknown name expands to nothing. Throws an InputError for what weft cannot expand.
  std::string expand(std::string text) const;

  // Some values are known only once the task runs. for_shell encodes the shell expression for one, so that
  // expansion and splitting leave it alone, and as_shell_word decodes it.
  static std::string for_shell(std::string_view expression);
  static bool is_plain(std::string_view expanded);
  static std::string as_shell_word(std::string_view expanded);

 private:
  std::string value_of(std::string_view function, std::string_view argument) const;

  std::map<std::string, std::string> values_;
};

}  // namespace weft::formats
