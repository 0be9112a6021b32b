#pragma once

#include <functional>
#include <string>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::test {

/// Parses the text as the file flow.yaml in /study, with SCRATCH=/scratch/me in the environment.
Workflow workflow_from(std::string_view yaml);
/// Parses the text as the file site.yaml.
Platform platform_from(std::string_view yaml);

/// The text of a file in tests/samples.
std::string sample(const std::string& name);

/// The message of the InputError that `action` throws, or "no error".
std::string error_from(const std::function<void()>& action);

TaskId task_named(const Workflow& workflow, std::string_view name);

}  // namespace weft::test
