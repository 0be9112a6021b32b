#pragma once

#include <map>

#include "formats/dagman/dagman_node.hpp"

namespace weft::formats {

/// The file that a DAG names with CONFIG. Its other settings only tune DAGMan itself.
class DagConfig {
 public:
  DagConfig() = default;
  /// Throws a FileError.
  DagConfig(std::string_view text, std::string source);

  bool appends_variables() const { return is_set_to("dagman_default_append_vars", true); }
  /// Gives the DAG its limits. Throws a FileError for a setting that would change its result, and that weft
  /// cannot honour.
  void apply_to(Dag& dag, bool has_rescue_file) const;

 private:
  struct Setting {
    std::string value;
    int line = 0;
  };

  bool is_set_to(const std::string& name, bool truth) const;
  /// Gives nothing if it is not set.
  std::optional<int> count(const std::string& name) const;
  void refuse_if(bool is_in_effect, const std::string& name, std::string_view advice) const;
  void limit_nodes(Dag& dag) const;

  std::string source_;
  /// Names and values are in lower case.
  std::map<std::string, Setting> settings_;
};

}  // namespace weft::formats
