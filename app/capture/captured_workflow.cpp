#include "app/capture/captured_workflow.hpp"

#include <set>

#include <fmt/format.h>

#include "app/capture/script_workflow.hpp"
#include "base/safe_name.hpp"
#include "base/text.hpp"
#include "formats/workflow/task_text.hpp"
#include "formats/workflow/variables.hpp"
#include "runtime/capture/implied_order.hpp"

namespace weft::app {
namespace {

using capture::CapturedJobs;
using capture::Dependency;

/// Gives the job's text with directives for all that its command line said too.
std::string script_of(const capture::Submission& job, const std::string& text) {
  std::vector<std::string> flags(job.kind().flags().begin(), job.kind().flags().end());
  flags.push_back("--job-name=" + job.name());
  // Without this file, the output goes to the task's log.
  if (!job.output().starts_with("slurm-%") && !job.is_srun()) flags.push_back("--output=" + job.output());
  if (!job.errors().empty() && !job.is_srun()) flags.push_back("--error=" + job.errors());
  if (!job.input().empty() && !job.is_srun()) flags.push_back("--input=" + job.input());
  if (job.appends()) flags.emplace_back("--open-mode=append");
  if (!job.indices().empty()) {
    const int most = job.kind().most_at_once();
    const auto& indices = job.indices();
    const bool is_range = *indices.rbegin() - indices[0] + 1 == static_cast<std::uint32_t>(indices.size());
    flags.push_back((is_range ? fmt::format("--array={}-{}", indices[0], *indices.rbegin())
                              : fmt::format("--array={}", fmt::join(indices, ","))) +
                    (most > 0 ? fmt::format("%{}", most) : ""));
  }
  std::string_view rest = text;
  const auto next_line = [&] { return rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1); };
  std::string script = std::string(rest.substr(0, rest.find('\n'))) + '\n';
  rest.remove_prefix(next_line().size());
  for (const std::string& flag : flags) script += "#SBATCH " + shell_quote(one_line(flag)) + '\n';
  for (; rest.starts_with('#') || rest.starts_with('\n'); rest.remove_prefix(next_line().size())) {
    if (!rest.starts_with("#SBATCH")) script += next_line();
  }
  return script.append(rest);
}

/// Makes the tasks for the jobs of one driver.
class TaskMaker {
 public:
  TaskMaker(const capture::CaptureLog& log, const CapturedJobs& jobs, std::set<std::string>& names_taken)
      : log_(&log), jobs_(&jobs), implied_(capture::implied_order(jobs)) {
    for (const CapturedJobs::Group& group : jobs.groups()) {
      const std::size_t submitter = jobs.jobs()[jobs.place_of(group.record.submitter()).value_or(0)].group;
      owners_.push_back(submitter == 0 ? owners_.size() : owners_[submitter]);
      const std::string stem = safe_name(group.submission().kind().label());
      std::string name = stem;
      for (int count = 2; submitter == 0 && !names_.empty() && !names_taken.insert(name).second; ++count)
        name = fmt::format("{}_{}", stem, count);
      names_.push_back(std::move(name));
    }
  }

  /// A job that another has submitted gets no task, as the other will submit it again.
  bool has_task(std::size_t group) const { return group > 0 && owners_[group] == group; }
  const std::string& name_of(std::size_t group) const { return names_[owners_[group]]; }

  formats::TaskText task_for(std::size_t number, const os::Path& script, const os::Path& folder) const {
    const CapturedJobs::Group& group = jobs_->groups()[number];
    const bool submits = std::ranges::any_of(
        group.places, [&](std::size_t place) { return jobs_->has_submitted(jobs_->jobs()[place].id); });
    if (submits && group.is_array()) refuse(number, "is an array whose members submit jobs");
    if (group.submission().is_srun() && group.submission().input().find("/.srun-") != std::string::npos)
      refuse(number, "reads its input from the script");
    if (std::ranges::any_of(group.places, [&](std::size_t place) {
          return jobs_->jobs()[place].progress.is_cancelled_by_user();
        }))
      refuse(number, "was cancelled by the pipeline");
    if (group.submission().begin() > 0) refuse(number, "has --begin");
    std::vector<std::string> words{without_variables(script.native())};
    std::ranges::transform(group.submission().arguments(), std::back_inserter(words), without_variables);
    formats::TaskText task{name_of(number),
                           {{submits ? "driver" : "script", words}, {"env", variables_of(group)}}};
    if (const os::Path dir = os::Path(group.submission().folder()).lexically_proximate(folder); dir != ".")
      task.keys.emplace_back("dir", without_variables(dir.native()));
    for (const auto& [key, names] : waits_of(number))
      task.keys.emplace_back(key, std::vector(names.begin(), names.end()));
    if (group.dependency.takes_any) task.keys.emplace_back("join", "any");
    return task;
  }

 private:
  using Waits = std::map<std::string, std::set<std::string>>;

  [[noreturn]] void refuse(std::size_t group, std::string_view why) const {
    throw InputError(fmt::format("job {}, {}, {}, which weft's YAML cannot express; the script runs as it is",
                                 jobs_->groups()[group].record.id(), name_of(group), why));
  }

  Variables variables_of(const CapturedJobs::Group& group) const {
    Variables variables;
    for (const std::uint32_t number : group.record.own_variables()) {
      const std::string& entry = log_->text(number);
      const std::string name = entry.substr(0, entry.find('='));
      if (formats::is_variable_name(name)) variables.emplace_back(name, entry.substr(name.size() + 1));
    }
    if (const capture::Submission& job = group.submission(); job.folder() != job.submit_folder())
      variables.emplace_back("SLURM_SUBMIT_DIR", job.submit_folder());
    return variables;
  }

  void add_term(std::size_t number, const Dependency::Term& term, Waits& waits) const {
    const CapturedJobs::Group& group = jobs_->groups()[number];
    if (group.dependency.takes_any && term.type != Dependency::Type::afterok)
      refuse(number, "waits for any of several kinds of dependency");
    if (term.type == Dependency::Type::after) refuse(number, "waits for a job's start");
    if (term.type == Dependency::Type::singleton) {
      for (std::size_t earlier = 1; earlier < number; ++earlier) {
        if (jobs_->groups()[earlier].submission().name() == group.submission().name())
          waits["after_ended"].insert(name_of(earlier));
      }
      return;
    }
    const CapturedJobs::Places places = jobs_->find(term.job);
    if (places.empty() || places.front() == 0) return;
    const std::size_t other = jobs_->jobs()[places.front()].group;
    if (owners_[other] == number) return;
    std::string name = name_of(other);
    if (has_task(other) && places.size() < jobs_->groups()[other].places.size())
      name += fmt::format(".{}", jobs_->index_at(places.front()));
    const char* const if_not_failed = term.type == Dependency::Type::afterany ? "after_ended" : "after";
    waits[term.type == Dependency::Type::afternotok ? "after_failed" : if_not_failed].insert(std::move(name));
  }

  Waits waits_of(std::size_t number) const {
    Waits waits;
    const Dependency& dependency = jobs_->groups()[number].dependency;
    for (const Dependency::Term& term : dependency.terms) add_term(number, term, waits);
    for (const std::size_t other : implied_[number]) {
      const CapturedJobs::Group& before = jobs_->groups()[other];
      const bool is_named = std::ranges::any_of(
          waits, [&](const auto& entry) { return entry.second.contains(name_of(other)); });
      if (other > 0 && !is_named)
        waits[before.completed == before.places.size() && !dependency.takes_any ? "after" : "after_ended"]
            .insert(name_of(other));
    }
    return waits;
  }

  const capture::CaptureLog* log_;
  const CapturedJobs* jobs_;
  std::vector<std::vector<std::size_t>> implied_;
  /// For each group, this is the group of the script's own from which it descends.
  std::vector<std::size_t> owners_;
  std::vector<std::string> names_;
};

}  // namespace

CapturedWorkflow CapturedWorkflow::of(const capture::CaptureLog& log, const std::string& name,
                                      const os::Path& folder, const os::Path& scripts) {
  CapturedWorkflow workflow;
  std::vector<formats::TaskText> tasks;
  std::set<std::string> names_taken;
  std::map<std::string, os::Path> paths;
  for (const std::string& driver : log.drivers()) {
    const CapturedJobs& jobs = *log.latest_of(driver);
    const TaskMaker maker(log, jobs, names_taken);
    for (std::size_t number = 0; number < jobs.groups().size(); ++number) {
      if (!maker.has_task(number)) continue;
      const CapturedJobs::Group& group = jobs.groups()[number];
      const auto script = paths
                              .try_emplace(script_of(group.submission(), log.text(group.record.text())),
                                           scripts / (maker.name_of(number) + ".sh"))
                              .first;
      workflow.scripts[script->second] = script->first;
      tasks.push_back(maker.task_for(number, script->second, folder));
    }
  }
  if (tasks.empty()) throw InputError("that run has captured no job");
  workflow.text = formats::workflow_with(name, tasks);
  return workflow;
}

}  // namespace weft::app
