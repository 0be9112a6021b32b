#include "agent/environment/batch_streams.hpp"

#include <algorithm>

#include <fcntl.h>
#include <fmt/core.h>

#include "base/os/host.hpp"

namespace weft::agent {
namespace {

/// Only a captured job has an id of its own.
std::string id_or_jobs(std::uint32_t id) {
  return id != 0 ? std::to_string(id) : os::variable("SLURM_JOB_ID").value_or("0");
}

std::string value_of_letter(char letter, const wire::StartTask& task, const std::string& node) {
  constexpr std::string_view kIndex = "SLURM_ARRAY_TASK_ID=";
  const auto index = std::ranges::find_if(
      task.variables(), [&](const std::string& entry) { return entry.starts_with(kIndex); });
  switch (letter) {
    case 'A':
      return id_or_jobs(task.captured().array_id());
    case 'J':
    case 'j':
      return id_or_jobs(task.captured().id());
    case 'a':
      return index == task.variables().end() ? "4294967294" : index->substr(kIndex.size());
    case 'N':
      return node;
    case 'n':
    case 't':
      return "0";
    case 's':
      return "batch";
    case 'u':
      return os::variable("SLURM_JOB_USER").value_or(os::variable("USER").value_or(""));
    case 'x':
      return task.batch().job_name();
    case '%':
      return "%";
    default:
      return {'%', letter};
  }
}

/// Expands one of sbatch's file name patterns.
std::string fill_in(std::string_view pattern, const wire::StartTask& task, const std::string& node) {
  constexpr std::size_t kWidest = 10;
  std::string path;
  while (!pattern.empty()) {
    const std::size_t letter = pattern.find_first_not_of("0123456789", 1);
    if (!pattern.starts_with('%') || letter == std::string_view::npos) {
      path += pattern.front();
      pattern.remove_prefix(1);
      continue;
    }
    const std::size_t width = std::min<std::size_t>(std::strtoul(pattern.begin() + 1, nullptr, 10), kWidest);
    path += fmt::format("{:0>{}}", value_of_letter(pattern[letter], task, node), width);
    pattern.remove_prefix(letter + 1);
  }
  return path;
}

}  // namespace

BatchStreams::BatchStreams(const wire::StartTask& task, const std::string& node, os::SpawnOptions& options) {
  const wire::StartTask::Batch& batch = task.batch();
  if (batch.opens_own_streams()) return;
  const auto path_for = [&](const std::string& pattern) {
    return options.folder / fill_in(pattern, task, node);
  };
  const auto open_for_writing = [&](const std::string& pattern, std::string_view what) {
    errors_path_ = path_for(pattern);
    notice_ += fmt::format("weft: its {} to {}\n", what, errors_path_.native());
    std::filesystem::create_directories(errors_path_.parent_path());
    return os::open_file(errors_path_, O_WRONLY | O_CREAT | O_APPEND | (batch.appends() ? 0 : O_TRUNC));
  };
  if (!batch.input().empty()) {
    input_ = os::open_file(path_for(batch.input()), O_RDONLY);
    options.input = input_.get();
  }
  if (!batch.output().empty()) {
    output_ = open_for_writing(batch.output(), "output goes");
    options.output = options.errors = output_.get();
  }
  if (!batch.errors().empty() && batch.errors() != batch.output()) {
    errors_ = open_for_writing(batch.errors(), "errors go");
    options.errors = errors_.get();
  }
}

std::vector<std::string> batch_variables_for(const wire::StartTask& task, const std::string& node) {
  const wire::StartTask::Batch& batch = task.batch();
  std::vector<std::string> variables;
  if (batch.is_array()) variables.push_back("SLURM_ARRAY_JOB_ID=" + id_or_jobs(task.captured().array_id()));
  if (!batch.opens_own_streams()) return variables;
  for (const auto& [name, pattern] : {std::pair("WEFT_STDIN=", batch.input()),
                                      {"WEFT_STDOUT=", batch.output()},
                                      {"WEFT_STDERR=", batch.errors()}})
    variables.push_back(name + fill_in(pattern, task, node));
  return variables;
}

}  // namespace weft::agent
