#include "app/workflow/stand_ins.hpp"

#include <cmath>

#include <fcntl.h>
#include <fmt/core.h>

#include "agent/probe/speed_kernel.hpp"
#include "base/limits.hpp"
#include "base/os/files.hpp"
#include "base/os/host.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/costs.hpp"

namespace weft::app {

void replace_with_stand_ins(Workflow& workflow, double scale, const os::Path& weft_program) {
  // Starting the stand-in takes about this long.
  constexpr Seconds kShortestStandIn{0.005};
  if (!workflow.is_trace) {
    throw InputError(fmt::format(
        "a replay is for other tools' workflows, which have no commands; {} has its own", workflow.source));
  }
  workflow.is_trace = false;

  IdVector<FileId, Bytes> sizes;
  for (const File& file : workflow.files)
    sizes.add({std::llround(std::min(static_cast<double>(file.size.count) * scale, limits::kLargestSize))});
  workflow.resize_files(sizes);
  // The workflow's own inputs become a file that is there, and its results stay out of the user's folder.
  for (const FileId id : workflow.files.ids()) {
    File& file = workflow.files[id];
    file.path = file.writer ? LocalPath(std::to_string(index_of(id))).text() : "/dev/null";
  }

  for (Task& task : workflow.tasks) {
    Step& step = workflow.steps[task.step];
    const Seconds time =
        later(step.estimate.at_unit_speed.value_or(kGuessedEstimate) * scale, kShortestStandIn);
    std::vector<std::string> command{weft_program, "stand-in", fmt::format("{}", time.count())};
    for (const FileId output : task.outputs)
      command.push_back(fmt::format("--write={}={}", index_of(output), sizes[output].count));
    step.command = std::move(command);
    step.estimate.at_unit_speed = time;
    step.needs.memory = {};
    task.dir = kLocalFolder;
  }
}

void run_stand_in(Seconds time, const std::vector<StandInOutput>& outputs) {
  constexpr std::int64_t kBlock = 1 << 16;
  const std::string block(kBlock, 'x');
  for (const StandInOutput& output : outputs) {
    const os::Fd file = os::open_file(output.file, O_WRONLY | O_CREAT | O_EXCL);
    for (std::int64_t left = output.size.count; left > 0; left -= kBlock)
      os::write_all(file.get(), std::string_view(block).substr(0, left), output.file.native());
  }
  agent::compute_for(time.count(), parse_count(os::variable("WEFT_CORES").value_or("1"), 1, limits::kCores));
}

}  // namespace weft::app
