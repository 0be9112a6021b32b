#include "runtime/capture/job_waits.hpp"

#include <algorithm>

#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

using Type = Dependency::Type;
using TermState = JobWaits::TermState;

TermState state_after_end(Type type, bool have_all_completed) {
  if (type == Type::after || type == Type::afterany) return TermState::is_met;
  return have_all_completed == (type != Type::afternotok) ? TermState::is_met : TermState::has_failed;
}

bool is_outside(const Dependency::Term& term) {
  return term.type != Type::singleton && !is_captured(term.job.id());
}

}  // namespace

JobWaits::TermState JobWaits::state_of_outside(const Dependency::Term& term) const {
  const State state = outside_.at(to_text(term.job));
  if (state == PENDING) return TermState::waits;
  if (state == RUNNING) return term.type == Type::after ? TermState::is_met : TermState::waits;
  return state_after_end(term.type, state == COMPLETED);
}

JobWaits::TermState JobWaits::state_of(const Dependency::Term& term, std::size_t place, double now) const {
  const CapturedJobs::Group& own = jobs_->group_at(place);
  if (term.type == Type::singleton) {
    const OfName& alike = names_.at(own.submission().name());
    return alike.running.empty() && *alike.unended.begin() == place ? TermState::is_met : TermState::waits;
  }
  if (is_outside(term)) return state_of_outside(term);
  CapturedJobs::Places places = jobs_->find(term.job);
  const CapturedJobs::Group& other = jobs_->group_at(places.front());
  if (term.type == Type::aftercorr && own.is_array() && places.size() > 1) {
    if (const auto member = CapturedJobs::member_of(other, jobs_->index_at(place)); !member.empty())
      places = member;
  }
  const Progress& first = jobs_->jobs()[places.front()].progress;
  const bool is_one = places.size() == 1;
  if (term.type == Type::after) {
    const bool has_begun = is_one ? first.starts() > 0 || has_ended(first) : other.begun == places.size();
    const double since = is_one && first.starts() > 0 ? first.start() : other.last_begun;
    return has_begun && (term.minutes == 0 || now >= since + (60.0 * term.minutes)) ? TermState::is_met
                                                                                    : TermState::waits;
  }
  if (is_one ? !has_ended(first) : other.ended < places.size()) return TermState::waits;
  return state_after_end(term.type, is_one ? first.state() == COMPLETED : other.completed == places.size());
}

JobWaits::Wait JobWaits::wait_for_terms(std::size_t place, double now, bool looks_for_failure) {
  const Dependency& dependency = jobs_->group_at(place).dependency;
  const std::vector<Dependency::Term>& terms = dependency.terms;
  const auto has_state = [&](TermState state) {
    return [=, this](const Dependency::Term& term) { return state_of(term, place, now) == state; };
  };
  if (dependency.takes_any) {
    if (std::ranges::any_of(terms, has_state(TermState::is_met))) return Wait::none;
    return std::ranges::all_of(terms, has_state(TermState::has_failed)) ? Wait::never : Wait::dependency;
  }
  Wait wait = Wait::none;
  std::size_t& next = groups_[jobs_->jobs()[place].group].next_term;
  for (std::size_t position = next; position < terms.size(); ++position) {
    const Dependency::Term& term = terms[position];
    const TermState state = state_of(term, place, now);
    if (state == TermState::has_failed) return Wait::never;
    if (state == TermState::waits && !looks_for_failure) return Wait::dependency;
    if (state == TermState::waits) wait = Wait::dependency;
    const bool holds_for_all = term.type != Type::aftercorr && term.type != Type::singleton;
    if (state == TermState::is_met && holds_for_all && position == next) ++next;
  }
  return wait;
}

JobWaits::Wait JobWaits::wait_of(std::size_t place, double now, bool looks_for_failure) {
  if (jobs_->jobs()[place].progress.is_held()) return Wait::held;
  // A job that runs again has been through all this.
  if (jobs_->jobs()[place].progress.starts() > 0) return Wait::none;
  const Wait wait = wait_for_terms(place, now, looks_for_failure);
  return wait == Wait::none && now < jobs_->group_at(place).submission().begin() ? Wait::begin_time : wait;
}

bool JobWaits::follows_new_run(std::size_t place) const {
  const CapturedJobs::Group& own = jobs_->group_at(place);
  return std::ranges::any_of(own.dependency.terms, [&](const Dependency::Term& term) {
    if (term.type == Type::singleton) return names_.at(own.submission().name()).has_run;
    const CapturedJobs::Places places = jobs_->find(term.job);
    return !places.empty() && term.type != Type::aftercorr && jobs_->group_at(places.front()).has_run;
  });
}

void JobWaits::require_valid(const Dependency& dependency, std::optional<std::size_t> group) const {
  std::set<std::size_t> found;
  for (std::vector<const Dependency*> unvisited{&dependency}; !unvisited.empty();) {
    const Dependency& next = *unvisited.back();
    unvisited.pop_back();
    for (const Dependency::Term& term : next.terms) {
      if (term.type == Type::singleton || is_outside(term)) continue;
      const CapturedJobs::Places places = jobs_->find(term.job);
      if (places.empty() || jobs_->jobs()[places.front()].group == group)
        throw InputError(kDependencyProblem);
      if (group && found.insert(jobs_->jobs()[places.front()].group).second)
        unvisited.push_back(&jobs_->group_at(places.front()).dependency);
    }
  }
}

void JobWaits::watch(std::size_t group) {
  const CapturedJobs::Group& watcher = jobs_->groups()[group];
  if (watcher.submission().begin() > 0) timed_groups_.insert(group);
  for (const Dependency::Term& term : watcher.dependency.terms) {
    if (is_outside(term)) outside_.try_emplace(to_text(term.job), PENDING);
    if (is_outside(term) || term.minutes > 0) timed_groups_.insert(group);
    const CapturedJobs::Places places = jobs_->find(term.job);
    if (places.empty()) continue;
    groups_[jobs_->jobs()[places.front()].group].dependents.insert(group);
    groups_[group].names_members |= places.size() < jobs_->group_at(places.front()).places.size();
  }
  mark(watcher.places);
}

void JobWaits::take_new_groups() {
  const std::size_t first = groups_.size();
  groups_.resize(jobs_->groups().size());
  for (std::size_t group = first; group < groups_.size(); ++group) {
    const CapturedJobs::Group& added = jobs_->groups()[group];
    watch(group);
    for (const std::size_t place : added.places) {
      if (!has_ended(jobs_->jobs()[place].progress)) names_[added.submission().name()].unended.insert(place);
    }
  }
}

void JobWaits::on_changed(std::size_t place) {
  const CapturedJobs::Job& job = jobs_->jobs()[place];
  const CapturedJobs::Group& group = jobs_->group_at(place);
  changed_.insert(place);
  OfName& alike = names_[group.submission().name()];
  job.progress.state() == RUNNING ? void(alike.running.insert(place)) : void(alike.running.erase(place));
  if (has_ended(job.progress)) alike.unended.erase(place);
  alike.has_run |= group.has_run;
  if (!alike.unended.empty()) changed_.insert(*alike.unended.begin());

  const bool is_last_to_begin = group.begun == group.places.size() &&
                                std::max(job.progress.start(), job.progress.end()) == group.last_begun;
  const bool concerns_all = group.ended == group.places.size() || is_last_to_begin;
  for (const std::size_t number : groups_[job.group].dependents) {
    const CapturedJobs::Group& dependent = jobs_->groups()[number];
    mark(concerns_all || !dependent.is_array() || !group.is_array() || groups_[number].names_members
             ? dependent.places
             : CapturedJobs::member_of(dependent, jobs_->index_at(place)));
  }
}

void JobWaits::on_redirected(std::size_t group) {
  groups_[group].next_term = 0;
  watch(group);
}

bool JobWaits::waits_for_clock_or_outside(std::size_t group, double now) const {
  const CapturedJobs::Group& waiter = jobs_->groups()[group];
  const auto is_coming = [&](const Dependency::Term& term) {
    if (is_outside(term)) return state_of_outside(term) == TermState::waits;
    if (term.minutes == 0) return false;
    const std::size_t other = jobs_->find(term.job).front();
    return jobs_->group_at(other).begun > 0 && state_of(term, waiter.places.front(), now) == TermState::waits;
  };
  return now < waiter.submission().begin() || std::ranges::any_of(waiter.dependency.terms, is_coming);
}

bool JobWaits::review_timed(double now) {
  std::erase_if(timed_groups_, [&](std::size_t group) {
    return jobs_->groups()[group].begun == jobs_->groups()[group].places.size();
  });
  for (const std::size_t group : timed_groups_) mark(jobs_->groups()[group].places);
  return std::ranges::any_of(timed_groups_,
                             [&](std::size_t group) { return waits_for_clock_or_outside(group, now); });
}

}  // namespace weft::capture
