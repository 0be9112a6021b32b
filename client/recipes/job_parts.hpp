#pragma once

#include <nlohmann/json.hpp>

#include "weft/model/scaling.hpp"
#include "weft/recipes/job_workflow.hpp"

// What the workflows of plain jobs and of experiments are both made of.
namespace weft::client {

using Document = nlohmann::ordered_json;

/// For bash, without the recipe's set-up.
struct JobScripts {
  /// Empty if there are no sources.
  std::string compile;
  /// With its launcher.
  std::string command;
};

/// The keys of a task that runs the job's command at this size, but for `run`.
Document sized_task(const Recipe& recipe, Size size);
std::string after_setup(const Recipe& recipe, const std::string& script);
/// Throws an InputError for text that is not UTF-8.
std::string text_of(const Document& document);

}  // namespace weft::client
