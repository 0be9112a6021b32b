#include "runtime/capture/job_text.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/batch/interpreter.hpp"

namespace weft::capture {
namespace {

std::string as_command(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + shell_quote(word);
  return command;
}

std::string_view words_for_end(const Progress& job) {
  if (job.state() == COMPLETED) return "which succeeded, to fail";
  if (job.state() != CANCELLED) return "which failed";
  return job.starts() == 0 && !job.is_cancelled_by_user() ? "which could not start" : "which was cancelled";
}

}  // namespace

std::string command_of(const CaptureLog& log, const CapturedJobs::Group& group) {
  const Submission& job = group.submission();
  std::string_view text = log.text(group.record.text());
  if (!job.is_srun() && job.path().empty()) {
    while (text.starts_with('#') || text.starts_with('\n'))
      text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return std::string(text.substr(0, text.find_last_not_of('\n') + 1));
  }
  std::vector<std::string> words;
  if (!job.is_srun()) {
    words = formats::interpreter_of(text);
    words.push_back(os::Path(job.path()).lexically_proximate(job.folder()));
  }
  words.insert(words.end(), job.arguments().begin(), job.arguments().end());
  return as_command(words);
}

std::string why_never_started(const CapturedJobs& jobs, std::size_t place, const std::string& driver) {
  const Progress& own = jobs.jobs()[place].progress;
  if (own.is_cancelled_by_user()) return "it was cancelled before it began";
  if (own.is_held()) return "it was held and never released";
  const CapturedJobs::Group& group = jobs.group_at(place);
  for (const Dependency::Term& term : group.dependency.terms) {
    if (term.type != Dependency::Type::afterok && term.type != Dependency::Type::aftercorr &&
        term.type != Dependency::Type::afternotok)
      continue;
    CapturedJobs::Places places = jobs.find(term.job);
    if (term.type == Dependency::Type::aftercorr && group.is_array() && places.size() > 1)
      places = CapturedJobs::member_of(jobs.group_at(places.front()), jobs.index_at(place));
    for (const std::size_t other : places) {
      const Progress& job = jobs.jobs()[other].progress;
      if (has_ended(job) && (job.state() == COMPLETED) == (term.type == Dependency::Type::afternotok))
        return fmt::format("it needs {}/{}, {}", driver, jobs.name_at(other), words_for_end(job));
    }
  }
  return fmt::format("its dependency {} can no longer be met", group.submission().dependency());
}

}  // namespace weft::capture
