#pragma once

#include <string>
#include <vector>

#include "formats/sheets/table.hpp"
#include "formats/syntax/yaml_value.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// The product of a `foreach`'s lists, ranges, maps, globs and table.
class Sweep {
 public:
  struct Member {
    /// What it adds to its step's name.
    std::string suffix;
    Variables variables;
  };
  /// A glob or a table that has not been read yet.
  struct Unread {
    Source::Kind kind;
    YamlValue path;
    /// The variable that takes a glob's matches.
    std::string variable;
    /// The path with its variables expanded, which read_sweep_sources sets.
    std::string expanded_path;
    TableOptions table_options;
  };

  /// Makes a sweep of one member, with no variables.
  Sweep() = default;
  Sweep(const YamlValue& foreach, const Origin& origin);

  /// Adds a variable. Returns false if that makes too many tasks.
  bool multiply_by(std::string variable, std::vector<std::string> values);

  std::vector<Unread>& unread() { return unread_; }
  std::vector<Source> sources() const;
  /// An open sweep's members are not known until `fill`. Meanwhile it has one member, without variables.
  bool is_open() const { return !unread_.empty(); }
  /// Takes what the globs and tables held. Returns a warning, or nothing.
  std::string fill(const ExpansionInput& expansion_input, const Mentions& mentioned);
  /// Returns a pattern that fits all values of the variable, if this open sweep is known to have that
  /// variable.
  std::optional<std::string> pattern_for(const std::string& variable) const;
  bool has_unread_table() const;

  std::size_t size() const { return is_open() ? 1 : size_; }
  /// The last variable changes fastest.
  Member member(std::size_t index) const;
  /// Names the rows and columns that give a member these variables. It is empty if no sheet does.
  std::string place_of(std::size_t index, const Mentions& variables) const;
  /// The bytes of all members' suffixes and variables.
  double text_bytes() const;
  /// Whether the dots in its values are written as `_` in names, which would otherwise clash.
  bool replaces_dots() const { return replaces_dots_; }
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

  Axis read_axis(const YamlEntry& entry, const Origin& origin);
  void settle_names();
  void count_in(const Axis& axis, const YamlValue& where);

  std::vector<Axis> axes_;
  std::vector<Unread> unread_;
  /// This has each glob's variable, and whether its values are relative to $WEFT_LOCAL.
  std::vector<std::pair<std::string, bool>> globs_;
  std::size_t size_ = 1;
  bool replaces_dots_ = false;
};

}  // namespace weft::formats
