#include "cli/console/sent_job_text.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/console/console.hpp"
#include "client/tasks/local_copies.hpp"
#include "report/data/json_text.hpp"
#include "report/text/table.hpp"

namespace weft::cli {
namespace {

using report::Json;
using report::printable;

std::string state_in_words(client::State state) {
  std::string words(to_text(state));
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string sent_job_line(const client::Progress& job) {
  std::string line = job.id + ": " + state_in_words(job.state);
  if (job.run.tasks > 0)
    line += fmt::format(", {} of {} succeeded", job.run.succeeded, counted(job.run.tasks, "task"));
  if (job.run.failed > 0) line += fmt::format(", {} failed", job.run.failed);
  if (!job.fetched.empty()) line += ", " + counted(job.fetched.size(), "result") + " fetched";
  return job.trouble.empty() ? line : line + " (" + printable(job.trouble) + ")";
}

Json sent_job_document(const client::Progress& job) {
  Json failures = Json::array();
  for (const client::Failure& failure : job.run.failures)
    failures.push_back(
        {{"task", failure.task}, {"cause", failure.cause}, {"output_tail", failure.output_tail}});
  return {{"id", job.id},
          {"name", job.name},
          {"host", job.host},
          {"job_id", job.run.job_id},
          {"state", to_text(job.state)},
          {"tasks", job.run.tasks},
          {"succeeded", job.run.succeeded},
          {"failed", job.run.failed},
          {"failures", std::move(failures)},
          {"reason", job.run.reason},
          {"results", job.results},
          {"fetched", job.fetched},
          {"trouble", job.trouble}};
}

}  // namespace

std::string failure_text(const client::Failure& failure) {
  std::string text = printable(failure.task + " failed: " + failure.cause) + "\n";
  for (const std::string& line : split(failure.output_tail, '\n')) text += "  | " + printable(line) + "\n";
  return text;
}

std::function<void(const client::Progress&)> sent_job_printer() {
  return [shown = std::string()](const client::Progress& job) mutable {
    const std::string line = sent_job_line(job);
    if (std::exchange(shown, line) != line && !has_ended(job.state)) say(line);
  };
}

std::string sent_job_text(const client::Progress& job) {
  std::string text = sent_job_line(job) + "\n";
  if (!job.run.reason.empty()) text += printable(job.run.reason) + "\n";
  for (const client::Failure& failure : job.run.failures) text += failure_text(failure);
  for (const std::string& name : job.fetched) {
    const std::string beside = name + std::string(client::kRemoteSuffix);
    if (std::error_code missing;
        std::filesystem::exists(std::filesystem::path(job.results) / beside, missing))
      text += fmt::format("you have changed {}, so it was kept; the run's version is {}\n", name, beside);
  }
  return job.fetched.empty() ? text : text + "results are in " + printable(job.results) + "\n";
}

std::string sent_job_json(const client::Progress& job) { return report::dump(sent_job_document(job)) + "\n"; }

std::string sent_jobs_text(const std::vector<client::Progress>& jobs) {
  std::vector<report::Row> rows{{"RUN", "HOST", "JOB", "LAST SEEN", "FETCHED", "INTO"}};
  for (const client::Progress& job : jobs)
    rows.push_back({job.id, job.host, job.run.job_id, state_in_words(job.state),
                    std::to_string(job.fetched.size()), printable(job.results)});
  return report::table(rows);
}

std::string sent_jobs_json(const std::vector<client::Progress>& jobs) {
  Json runs = Json::array();
  for (const client::Progress& job : jobs) runs.push_back(sent_job_document(job));
  return report::dump({{"runs", std::move(runs)}}) + "\n";
}

}  // namespace weft::cli
