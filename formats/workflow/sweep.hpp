#pragma once

#include <string>
#include <vector>

#include "formats/syntax/table.hpp"
#include "formats/syntax/yaml_value.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The product of a `foreach`'s lists, ranges, globs and table.
class Sweep {
 public:
  struct Member {
    /// What it adds to its step's name.
    std::string suffix;
    Variables variables;
  };
  /// A glob or a table.
  struct Unread {
    Source::Kind kind;
    YamlValue path;
    /// Of a glob.
    std::string variable;
    /// The caller sets it.
    std::string expanded_path;
  };

  /// One member with no variables.
  Sweep() = default;
  explicit Sweep(const YamlValue& foreach);

  /// A further variable. False if that makes too many tasks.
  bool multiply_by(std::string variable, std::vector<std::string> values);

  std::vector<Unread>& unread() { return unread_; }
  std::vector<Source> sources() const;
  /// Its members are not known until `fill`. Meanwhile it has one, without variables.
  bool is_open() const { return !unread_.empty(); }
  /// Gives a warning, if it has one.
  std::string fill(const ExpansionInput& expansion_input, const Mentions& mentioned);
  /// Of an open sweep: a pattern that fits all values of the variable, if it is known to have that.
  std::optional<std::string> pattern_for(const std::string& variable) const;
  bool has_unread_table() const;

  std::size_t size() const { return is_open() ? 1 : size_; }
  /// The last variable changes fastest.
  Member member(std::size_t index) const;
  /// The files that its globs gave this member, written like a File's path.
  std::vector<std::string> matches_of(const Variables& variables) const;

 private:
  struct Axis {
    /// A range has no rows; its values are made when asked for.
    Table table;
    std::optional<long long> first;
    std::size_t digits = 0;
    std::size_t size = 1;
    bool is_unread = false;
  };

  Axis read_axis(const YamlEntry& entry);
  void count_in(const Axis& axis, const YamlValue& where);

  std::vector<Axis> axes_;
  std::vector<Unread> unread_;
  /// Each glob's variable, and what its values are relative to.
  std::vector<std::pair<std::string, std::string>> globs_;
  std::size_t size_ = 1;
};

}  // namespace weft
