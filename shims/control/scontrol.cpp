#include <algorithm>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "shims/commands.hpp"
#include "shims/query/job_record.hpp"
#include "shims/real_command.hpp"
#include "shims/streams.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

using Change = capture::Call::Change;

/// scontrol takes its words in any case, and the start of one will do.
bool is_word(const std::string& typed, std::string_view word, std::size_t least) {
  return typed.size() >= least && word.starts_with(in_lower_case(typed));
}

int show_jobs(const NamedJobs& named, bool is_one_line) {
  capture::Call::Query query;
  query.mutable_jobs()->Add(named.captured.begin(), named.captured.end());
  query.set_wants_ended(true);
  query.set_tells_ends(true);
  const JobRows found = JobRows::ask(std::move(query), true);
  if (!named.empty() && !found.knows_any) {
    print_error("slurm_load_jobs error: Invalid job id specified");
    return 1;
  }
  std::string text;
  if (named.empty() && has_real("scontrol"))
    text =
        ask_real("scontrol", is_one_line ? os::Arguments{"-o", "show", "job"} : os::Arguments{"show", "job"})
            .output;
  for (const JobRow& row : found.rows) text += record_of(row, is_one_line);
  print(text.empty() ? "No jobs in the system\n" : text);
  return 0;
}

int change_jobs(Change::What what, const NamedJobs& named, const std::string& dependency = {}) {
  if (!named.real.empty()) throw InputError("weft cannot change its own jobs and Slurm's in one command");
  int status = 0;
  for (const capture::JobName& job : named.captured) {
    const std::string refusal = change_job(what, job, dependency);
    if (refusal.empty()) continue;
    print_error(fmt::format("{} for job {}", refusal, to_text(job)));
    if (what != Change::DEPEND) print_error("slurm_suspend error: " + refusal);
    status = 1;
  }
  return status;
}

/// Gives the jobs that the words name, by themselves or as JobId=.
NamedJobs jobs_in(std::span<const std::string> words) {
  NamedJobs named;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || is_word(word.substr(0, equals), "jobid", 3))
      named.add(word.substr(equals + 1));
  }
  return named;
}

int update_jobs(std::span<const std::string> words) {
  NamedJobs named = jobs_in(words);
  std::erase_if(named.real, [](const std::string& word) { return is_word(word, "jobid", 3); });
  std::optional<std::string> dependency;
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    if (key == word || is_word(key, "jobid", 3)) continue;
    if (!is_word(key, "dependency", 1))
      throw InputError(
          fmt::format("weft cannot honour a change of {}; it can change only Dependency", one_line(key)));
    dependency = word.substr(key.size() + 1);
  }
  if (!dependency) throw InputError("No changes specified");
  return change_jobs(Change::DEPEND, named, *dependency);
}

/// Says what little there is to say of a cluster on a machine that has none.
std::optional<std::string> local_answer(const os::Arguments& words) {
  if (words.size() < 2 || !is_word(words[0], "show", 3)) return std::nullopt;
  if (is_word(words[1], "config", 3))
    return "ClusterName             = local\nMaxArraySize            = 1000001\nMinJobAge               = "
           "86400 sec\nSLURM_VERSION           = 22.05.8\n";
  if (is_word(words[1], "partitions", 3))
    return "PartitionName=local\n   Default=YES MaxTime=UNLIMITED State=UP\n\n";
  if (!is_word(words[1], "hostnames", 5)) return std::nullopt;
  const std::string list = words.size() > 2 ? words[2] : os::variable("SLURM_JOB_NODELIST").value_or("");
  return fmt::format("{}\n", fmt::join(expand_hostlist(list, limits::kNodes), "\n"));
}

}  // namespace

int run_scontrol(const os::Arguments& arguments) {
  os::Arguments words;
  std::ranges::copy_if(arguments, std::back_inserter(words),
                       [](const std::string& word) { return !word.starts_with('-'); });
  const bool is_one_line = std::ranges::any_of(arguments, [](const std::string& word) {
    return word.starts_with("--one") ||
           (word.starts_with('-') && !word.starts_with("--") && word.find('o') != std::string::npos);
  });
  const std::span<const std::string> rest = std::span(words).subspan(std::min<std::size_t>(words.size(), 1));
  NamedJobs named = jobs_in(rest);
  const bool shows_jobs =
      !rest.empty() && is_word(words[0], "show", 3) &&
      (is_word(rest[0].substr(0, rest[0].find('=')), "jobid", 1) || is_word(rest[0], "jobs", 1));
  if (shows_jobs && rest[0].find('=') == std::string::npos) named = jobs_in(rest.subspan(1));
  if (shows_jobs && (named.real.empty() || !has_real("scontrol"))) return show_jobs(named, is_one_line);
  if (named.captured.empty()) {
    const auto answer = has_real("scontrol") ? std::nullopt : local_answer(words);
    if (!answer) become_real("scontrol", arguments);
    print(*answer);
    return 0;
  }
  if (is_word(words[0], "hold", 4) || is_word(words[0], "uhold", 5)) return change_jobs(Change::HOLD, named);
  if (is_word(words[0], "release", 3)) return change_jobs(Change::RELEASE, named);
  if (is_word(words[0], "update", 1)) return update_jobs(rest);
  throw InputError(fmt::format("weft cannot honour '{}' for one of its jobs", one_line(words[0])));
}

}  // namespace weft::shims
