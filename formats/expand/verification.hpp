#pragma once

#include <functional>
#include <unordered_map>

#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// Throws a FileError for tasks that can never run, joins that can never be met, node-local files that are
/// read on a branch where nothing writes them, and outputs of one path (`duplicates`) that are not on
/// different branches. A case that may be intended only adds a warning.
void verify(Workflow& workflow, const std::unordered_map<FileId, std::vector<FileId>>& duplicates,
            const std::function<bool(TaskId)>& requires_all);

/// Makes the error for a task `second` that declares the path of `first` too, on `line`.
FileError two_writers(const Workflow& workflow, FileId first, TaskId second, int line);

}  // namespace weft::formats
