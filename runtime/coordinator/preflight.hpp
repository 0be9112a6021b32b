#pragma once

#include "weft/model/input_error.hpp"
#include "weft/model/workflow.hpp"
#include "weft/os/files.hpp"

// What must hold before a run's first task starts.
namespace weft {

/// The first few inputs that no task writes and that are not in `folder` now.
std::vector<FileError> find_missing_inputs(const Workflow& workflow, const os::Path& folder);
void require_inputs_present(const Workflow& workflow, const os::Path& folder);

/// Gives the inputs that no task writes the sizes that they have now.
void measure_inputs(Workflow& workflow, const os::Path& folder, FileId first = {});

/// The size and time of each plain file that the input names; empty if it is gone.
std::optional<std::string> stamp_of_input(const File& input, const os::Path& folder);
/// It is there, and not emptied, as a power cut leaves a file that was not yet on the disk. For a
/// node-local file, `folder` is where those are saved.
bool output_survives(const File& output, Bytes size_as_written, const os::Path& folder);

/// Refuses a format that has no commands.
void require_supported(const Workflow& workflow);

}  // namespace weft
