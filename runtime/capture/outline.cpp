#include "runtime/capture/outline.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "runtime/capture/implied_order.hpp"
#include "runtime/capture/job_wiring.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

std::set<std::size_t> groups_before(const CapturedJobs& jobs, std::size_t number, Outline::Group& outline) {
  const CapturedJobs::Group& group = jobs.groups()[number];
  std::set<std::size_t> before;
  if (const auto submitter = jobs.place_of(group.record.submitter()); submitter > 0)
    before.insert(jobs.jobs()[submitter.value_or(0)].group);
  for (const Dependency::Term& term : group.dependency.terms) {
    const CapturedJobs::Places places = jobs.find(term.job);
    if (places.empty() || places.front() > group.places.front() || term.type == Dependency::Type::after)
      continue;
    const std::size_t other = jobs.jobs()[places.front()].group;
    term.type == Dependency::Type::aftercorr ? outline.add_after_own_index(static_cast<std::uint32_t>(other))
                                             : void(before.insert(other));
  }
  return before;
}

void add_waits_by_index(const Outline::Group& parent, const std::vector<TaskId>& parents,
                        const Outline::Group& child, const std::vector<TaskId>& children, JobWiring& wiring) {
  if (parents.empty() || children.empty()) return;
  for (int member = 0; member < child.indices_size(); ++member) {
    const auto found = std::ranges::lower_bound(parent.indices(), child.indices(member));
    if (found != parent.indices().end())
      wiring.add_waits(std::span(parents).subspan(found - parent.indices().begin(), 1),
                       std::span(children).subspan(member, 1));
  }
}

}  // namespace

Outline outline_of(const CapturedJobs& jobs) {
  constexpr std::size_t kMostBytes = 4'000'000;
  Outline outline;
  const Progress& script = jobs.jobs().front().progress;
  if (script.state() == COMPLETED) outline.set_script_seconds(script.end() - script.start());
  std::map<std::string, int> kinds;
  const std::vector<std::vector<std::size_t>> implied = implied_order(jobs);
  for (std::size_t number = 0; number < jobs.groups().size(); ++number) {
    const CapturedJobs::Group& group = jobs.groups()[number];
    Outline::Group& added = *outline.add_groups();
    const auto [kind, is_new] =
        kinds.try_emplace(group.submission().kind().SerializeAsString(), outline.kinds_size());
    if (is_new) *outline.add_kinds() = group.submission().kind();
    added.set_kind(kind->second);
    // A handler that a good run does not need gets no name, and so no task.
    const bool has_run = group.completed > 0 || jobs.jobs()[group.places.front()].progress.starts() > 0;
    if (has_run || script.state() != COMPLETED || !group.dependency.has(Dependency::Type::afternotok))
      added.set_name(group.name);
    *added.mutable_indices() = group.submission().indices();
    std::set<std::size_t> before = groups_before(jobs, number, added);
    before.insert(implied[number].begin(), implied[number].end());
    added.mutable_after()->Add(before.begin(), before.end());
  }
  return outline.ByteSizeLong() <= kMostBytes ? outline : Outline();
}

Outline outline_of_script() {
  Outline outline;
  Kind& kind = *outline.add_kinds();
  kind.set_label("script");
  kind.set_is_script(true);
  outline.add_groups()->set_name("script");
  return outline;
}

void add_expected_jobs(const Outline& outline, TaskId driver, const Admit& admit, Workflow& whole) {
  const std::vector<TaskId> before_driver = whole.graph.awaited_by(driver);
  whole.least_makespan = later(whole.least_makespan, Seconds(outline.script_seconds()));
  JobWiring wiring(whole, admit);
  std::vector<std::vector<TaskId>> tasks;
  try {
    for (const Outline::Group& group : outline.groups()) {
      std::vector<TaskId> members;
      const Kind& kind = outline.kinds().at(static_cast<int>(group.kind()));
      for (const std::uint32_t index : group.indices()) {
        if (!group.name().empty())
          members.push_back(wiring.add(driver, kind, fmt::format("{}.{}", group.name(), index)));
      }
      if (group.indices().empty() && !group.name().empty())
        members.push_back(wiring.add(driver, kind, group.name()));
      std::vector<TaskId> parents = group.after().empty() ? before_driver : std::vector<TaskId>();
      for (const std::uint32_t other : group.after())
        std::ranges::copy(tasks.at(other), std::back_inserter(parents));
      if (!members.empty()) wiring.add_waits(parents, members);
      for (const std::uint32_t other : group.after_own_index())
        add_waits_by_index(outline.groups().at(static_cast<int>(other)), tasks.at(other), group, members,
                           wiring);
      tasks.push_back(std::move(members));
    }
  } catch (const InputError&) {
    // The run will refuse that job too, if it is submitted.
    tasks.clear();
  }
  std::move(wiring).finish();
}

}  // namespace weft::capture
