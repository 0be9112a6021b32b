#pragma once

#include <map>

#include "formats/workflow/batch_script.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

/// Reads the batch scripts that a workflow's `script` keys name, each once.
class ScriptReader {
 public:
  /// The scripts' warnings go to the workflow. It and the environment must outlive this object.
  ScriptReader(Workflow& workflow, std::filesystem::path folder, const Environment& environment)
      : workflow_(&workflow), folder_(std::move(folder)), environment_(&environment) {}

  /// Gives the step the script's command and needs. `value` is a path, or a list of one and its arguments.
  const BatchScript& apply(const YamlValue& value, Step& step);

 private:
  const BatchScript& read(const std::string& path, const YamlValue& typed);

  Workflow* workflow_;
  std::filesystem::path folder_;
  const Environment* environment_;
  std::map<std::string, BatchScript> scripts_;
};

}  // namespace weft::formats
