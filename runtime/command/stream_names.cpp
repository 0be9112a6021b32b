#include "runtime/command/stream_names.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>

namespace weft {

namespace {

/// Replaces each field of a pattern, such as `%3a`. Its last character is its letter.
std::string with_fields_replaced(const std::string& pattern,
                                 const std::function<std::string(const std::string&)>& replace) {
  std::string result;
  for (std::size_t next = 0; next < pattern.size(); ++next) {
    const std::size_t letter =
        pattern[next] == '%' ? pattern.find_first_not_of("0123456789", next + 1) : std::string::npos;
    if (letter == std::string::npos) {
      result += pattern[next];
    } else {
      result += replace(pattern.substr(next, letter - next + 1));
      next = letter;
    }
  }
  return result;
}

bool is_job_id_field(const std::string& field) {
  return field.back() == 'j' || field.back() == 'J' || field.back() == 'A';
}

std::string suffix_for(const Task& task) {
  std::string suffix = ".";
  for (const char letter : task.name) suffix.append(letter == '%' ? 2 : 1, letter == '/' ? '_' : letter);
  return suffix;
}

}  // namespace

StreamNames::StreamNames(const Workflow& whole, bool tasks_are_jobs)
    : whole_(&whole), tasks_are_jobs_(tasks_are_jobs) {
  for (const TaskId task : whole.tasks.ids()) {
    const BatchSettings* const batch = whole.step_of(task).batch.get();
    if (batch == nullptr || whole.tasks[task].role != Role::work) continue;
    for (const std::string* pattern : {&batch->output, &batch->errors}) {
      if (pattern->empty() || (pattern == &batch->errors && batch->errors == batch->output)) continue;
      // A loop's iterations replace a file that has a fixed name, as they do their outputs.
      const bool has_fixed_name = pattern->find('%') == std::string::npos;
      if (!whole.tasks[task].is_past || !has_fixed_name) ++writer_counts_[file_of(task, *pattern)];
    }
  }
}

std::string StreamNames::file_of(TaskId task, const std::string& pattern) const {
  const Step& step = whole_->step_of(task);
  const Variables& variables = whole_->tasks[task].variables;
  const auto index = std::ranges::find(variables, "SLURM_ARRAY_TASK_ID", &Variables::value_type::first);
  const std::string name = with_fields_replaced(pattern, [&](const std::string& field) -> std::string {
    if (field.back() == 'a' && index != variables.end()) return index->second;
    if (field.back() == 'x') return step.batch->job_name.empty() ? step.name : step.batch->job_name;
    return is_job_id_field(field) ? "%j" : field;
  });
  return (std::filesystem::path(whole_->tasks[task].dir) / name).lexically_normal();
}

std::string StreamNames::own_pattern(TaskId task, const std::string& pattern) const {
  if (pattern.empty()) return pattern;
  const std::string file = file_of(task, pattern);
  const auto writers = writer_counts_.find(file);
  if (writers == writer_counts_.end() || writers->second == 1) return pattern;
  const Task& own = whole_->tasks[task];
  const std::string suffix = suffix_for(own);
  const std::string with_own_id = with_fields_replaced(
      pattern, [&](const std::string& field) { return is_job_id_field(field) ? field + suffix : field; });
  if (with_own_id != pattern) return tasks_are_jobs_ ? pattern : with_own_id;

  const BatchSettings& batch = *whole_->step_of(task).batch;
  const bool is_output =
      std::ranges::any_of(own.outputs, [&](FileId id) { return whole_->files[id].path == file; });
  // The jobs of an HTCondor submit file, which have no text, pass such files on to each other.
  if (is_output || batch.appends || !batch.text || file.starts_with("/dev/")) return pattern;
  return std::string(pattern).insert(
      pattern.size() - std::filesystem::path(pattern).extension().native().size(), suffix);
}

}  // namespace weft
