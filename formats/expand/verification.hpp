#pragma once

#include <functional>
#include <unordered_map>

#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// Throws a FileError for tasks that can never run, joins that can never be met, node-local files that are
/// read on a branch where nothing writes them, and `rivals`, outputs of one path, that are not on different
/// branches. What may be meant becomes a warning.
void verify(Workflow& workflow, const std::unordered_map<FileId, std::vector<FileId>>& rivals,
            const std::function<bool(TaskId)>& requires_all);

/// `second` declares the path of `first` too, on `line`.
FileError two_writers(const Workflow& workflow, FileId first, TaskId second, int line);

}  // namespace weft
