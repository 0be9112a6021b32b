#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A task's reading or writing of a file, known by the number of its name.
struct FileUse {
  std::uint32_t name = 0;
  TaskId task{};
  Bytes size;
  int line = 0;
};

/// Gives a trace its files, and builds its graph from the `declared` edges and the files' flow. Many tasks
/// may write one name; each then writes a file of its own, which only its declared children read.
void connect_by_files(Workflow& workflow, std::vector<Edge> declared, std::vector<FileUse> reads,
                      std::vector<FileUse> writes,
                      const std::function<std::string_view(std::uint32_t)>& name_of);

}  // namespace weft::formats
