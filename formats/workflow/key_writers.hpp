// The writers in the table of keys that are too long for their rows.
#pragma once

#include "formats/workflow/keys.hpp"

namespace weft::formats {

Written write_run(const Workflow& workflow, TaskId task);
Written write_script(const Workflow& workflow, TaskId task);
Written write_dir(const Workflow& workflow, TaskId task);
Written write_after(const Workflow& workflow, TaskId task);
Written write_inputs(const Workflow& workflow, TaskId task);
Written write_outputs(const Workflow& workflow, TaskId task);

}  // namespace weft::formats
