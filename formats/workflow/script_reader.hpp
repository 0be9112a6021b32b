#pragma once

#include <map>
#include <set>

#include "formats/batch/batch_script.hpp"
#include "formats/workflow/origin.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

/// Reads the batch scripts that a workflow's `script` keys name, each once.
class ScriptReader {
 public:
  /// The scripts' warnings go to the workflow. Both arguments must outlive this object.
  ScriptReader(Workflow& workflow, const Origin& origin) : workflow_(&workflow), origin_(&origin) {}

  /// Gives the step the script's command and needs. `value` is a path, or a list of one and its arguments.
  const BatchScript& apply(const YamlValue& value, Step& step);

  /// Adds the warnings about its directives to the workflow, once.
  void warn_about(const BatchScript& script);

 private:
  const BatchScript& read(const std::string& path, const YamlValue& typed);

  Workflow* workflow_;
  const Origin* origin_;
  std::map<std::string, BatchScript> scripts_;
  std::set<const BatchScript*> warned_about_;
};

}  // namespace weft::formats
