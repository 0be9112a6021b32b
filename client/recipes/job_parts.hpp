#pragma once

#include <nlohmann/json.hpp>

#include "weft/recipes/job_workflow.hpp"
#include "weft/status/scaling.hpp"

// What the workflows of plain jobs and of experiments are both made of.
namespace weft::client {

using Document = nlohmann::ordered_json;

inline constexpr const char* kWorkflowName = "weft-job.yaml";

/// For bash, without the recipe's set-up.
struct JobScripts {
  /// Empty if there are no sources.
  std::string compile;
  /// With its launcher.
  std::string command;
};

/// A task that runs the recipe's set-up and then the script, at this size.
Document sized_task(const Recipe& recipe, Size size, const std::string& script);
std::string after_setup(const Recipe& recipe, const std::string& script);
/// Throws an InputError for text that is not UTF-8.
std::string text_of(const Document& document);

}  // namespace weft::client
