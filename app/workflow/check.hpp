#pragma once

#include "app/workflow/input_files.hpp"

namespace weft::app {

/// Reads a workflow, and throws an InputError for its mistakes. If `platform_file` is given, its nodes must
/// be able to hold every task.
Workflow check_workflow(const std::string& path, const os::Path& platform_file, Observer& observer,
                        const Variables& parameters = {});

}  // namespace weft::app
