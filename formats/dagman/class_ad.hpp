#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace weft::formats {

/// An expression in HTCondor's ClassAd language, as far as it takes to tell that one always or never holds.
class ClassAdExpression {
 public:
  struct Unknown {};
  struct Undefined {};
  /// True and false are the numbers 1 and 0. Text is in lower case.
  using Value = std::variant<Unknown, Undefined, double, std::string>;
  /// The names are in lower case. Any other attribute is unknown.
  using Attributes = std::map<std::string, Value>;

  explicit ClassAdExpression(std::string_view text);

  /// Gives nothing if the answer depends on what is unknown, or on syntax that is not read here. As in
  /// HTCondor, an undefined result gives `if_undefined`.
  std::optional<bool> holds(const Attributes& attributes, bool if_undefined = false) const;
  /// Lists the whole numbers that it mentions.
  std::vector<int> numbers() const;

 private:
  /// Operands come before their operator. It is empty if the text could not be read.
  std::vector<std::string> postfix_;
};

}  // namespace weft::formats
