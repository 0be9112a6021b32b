#pragma once

#include <nlohmann/json.hpp>

#include "weft/recipes/job_workflow.hpp"
#include "weft/status/scaling.hpp"

// The parts that the workflows of plain jobs and of experiments have in common.
namespace weft::client {

using Document = nlohmann::ordered_json;

inline constexpr const char* kWorkflowName = "weft-job.yaml";

/// A job's scripts for bash, without the recipe's set-up.
struct JobScripts {
  /// It is empty if there is nothing to compile.
  std::string compile;
  /// It includes the launcher.
  std::string command;
};

/// Makes a task of this size that runs the recipe's set-up and then the script.
Document sized_task(const Recipe& recipe, Size size, const std::string& script);
std::string after_setup(const Recipe& recipe, const std::string& script);
/// Throws an InputError for text that is not UTF-8.
std::string text_of(const Document& document);

}  // namespace weft::client
