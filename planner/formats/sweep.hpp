#pragma once

#include <string>
#include <vector>

#include "weft/formats/yaml_value.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The product of a `foreach`'s lists and ranges.
class Sweep {
 public:
  /// One member with no variables.
  Sweep() = default;
  explicit Sweep(const YamlValue& foreach);

  /// A further variable. False if that makes too many tasks.
  bool multiply_by(std::string variable, std::vector<std::string> values);

  std::size_t size() const { return size_; }
  /// The last variable changes fastest.
  Variables member(std::size_t index) const;

 private:
  struct Axis {
    std::string variable;
    /// Empty for a range, whose values are made when asked for.
    std::vector<std::string> listed;
    long long first = 0;
    std::size_t digits = 0;
    std::size_t size = 0;
  };

  static Axis read_axis(const YamlEntry& entry);

  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

/// `step.value.value`
std::string member_name(std::string_view step, const Variables& variables);

}  // namespace weft
