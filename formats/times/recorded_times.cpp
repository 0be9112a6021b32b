#include "formats/times/recorded_times.hpp"

#include "base/text.hpp"
#include "formats/readers.hpp"
#include "formats/syntax/input_text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// `NFCORE.TRIM_12` and `TRIM_ID0000012` may both be a task of the entry `TRIM`.
void add_shorter_names(const std::string& name, std::vector<std::string>& names) {
  std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem.ends_with("_ID")) stem.resize(stem.size() - 2);
  names.push_back(name);
  names.push_back(stem.ends_with('_') ? stem.substr(0, stem.size() - 1) : name);
  names.push_back(names.back().substr(names.back().find_last_of(".:/") + 1));
}

RecordedTimes times_in_trace(const Workflow& trace) {
  RecordedTimes recorded{.has_uncompressed_sizes = false};
  for (const TaskId id : trace.tasks.ids()) {
    const Step& step = trace.step_of(id);
    if (!step.estimate.at_unit_speed) {
      ++recorded.unfinished;
      continue;
    }
    RecordedTime time{.wall = *step.estimate.at_unit_speed, .peak_memory = step.needs.memory};
    add_shorter_names(step.name, time.names);
    add_shorter_names(std::get<std::string>(step.command), time.names);
    Bytes input_size;
    for (const FileId input : trace.inputs_of(id)) input_size.count += trace.files[input].size.count;
    if (input_size.count > 0) time.input_size = input_size;
    recorded.times.push_back(std::move(time));
  }
  return recorded;
}

}  // namespace

RecordedTimes parse_recorded_times(std::string_view bytes, const std::string& source) {
  const InputText input(bytes, source);
  const std::string_view text = input.view();
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw FileError(source, 1, "the file is empty");
  if (text[start] == '{') return times_in_trace(parse_wfformat(text, source));

  // A title may come before the header.
  constexpr std::size_t kMostBeforeHeader = 4096;
  for (const std::string& line : split(in_lower_case(text.substr(start, kMostBeforeHeader)), '\n')) {
    const auto has = [&](std::string_view word) { return line.find(word) != std::string::npos; };
    if (has("task") && has("seconds")) break;
    if (has("jobname") || has("jobid")) return parse_sacct_output(text, source);
    if (has("realtime") || has("task_id")) return parse_nextflow_trace(text, source);
    if (has("h:m:s")) return parse_snakemake_benchmark(text, source);
  }
  return parse_times_sheet(text, source);
}

}  // namespace weft::formats
