#include "planner/engine/elastic/job_drafts.hpp"

#include <algorithm>
#include <ranges>

namespace weft::engine {
namespace {

/// This bounds the work for one task, however many jobs there are.
constexpr int kMostDraftsTried = 32;

Resources with_added(Resources used, const Resources& need) { return used += need; }

}  // namespace

JobDrafts::JobDrafts(const JobProblem& problem, std::int64_t most_nodes, bool retires_small)
    : problem_(&problem),
      now_(problem.input().now),
      existing_(problem.costs().node_count()),
      quotas_(problem.jobs().quotas()),
      used_(quotas_.size() + 1),
      quotas_of_places_(problem.place_count()),
      with_room_(problem.place_count()),
      growable_(problem.place_count()) {
  quotas_.emplace_back(JobAmount::unlimited()).nodes = most_nodes;
  for (std::size_t place = 0; place < problem.place_count(); ++place) {
    if (const JobKind* const kind = problem.kind_at(place)) {
      quotas_of_places_[place] = kind->quotas;
      quotas_of_places_[place].push_back(quotas_.size() - 1);
      continue;
    }
    const NodeId node = problem.example_of(place);
    existing_[node] = drafts_.size();
    drafts_.push_back(
        {.place = place, .node = node, .each = problem.costs().platform().nodes[node].capacity});
    index(drafts_.size() - 1, true);
  }
  for (const JobTable::Job& job : problem.jobs().jobs()) {
    if (job.state != JobTable::State::none) add_existing(job, retires_small);
  }
}

void JobDrafts::add_existing(const JobTable::Job& job, bool retires_small) {
  const bool is_unfit =
      job.is_up() && (job.state == JobTable::State::leaving ||
                      problem_->input().corrections.node_slowdowns[job.node] == Corrections::kOutOfUse);
  const bool is_retired = retires_small && problem_->jobs().kind_of(job).share_of(job.each) < 0.5;
  // A new job would have no more time than this one, whatever the start of its agents has taken.
  const Seconds closes = problem_->jobs().is_longest_and_unused(&job) && now_ < job.start + (job.length / 2)
                             ? later(job.deadline(), now_ + problem_->jobs().kind_of(job).longest)
                             : job.deadline();
  const std::size_t draft = drafts_.size();
  existing_[job.node] = draft;
  drafts_.push_back({.place = job.kind,
                     .node = job.node,
                     .each = job.each,
                     .opens = later(job.start, now_),
                     .closes = is_unfit || is_retired ? -kNever : closes,
                     .busy_until = now_,
                     .is_retired = is_retired});
  if (job.start > now_) queued_.emplace(job.start, draft);
  count(draft, true);
  index(draft, true);
}

void JobDrafts::index(std::size_t draft, bool is_listed) {
  const Draft& job = drafts_[draft];
  const JobKind* const kind = kind_of(draft);
  const bool is_idle = job.used.cores == 0;
  const auto list = [&](auto& set, const auto& key, bool belongs) {
    if (is_listed && belongs) set.insert(key);
    if (!is_listed) set.erase(key);
  };
  const bool is_open = job.opens <= now_ && job.closes > now_;
  list(with_room_[job.place],
       Preference{is_idle, is_idle && kind != nullptr ? kind->share_of(job.each) : 0, draft},
       is_open && job.used.cores < job.each.cores);
  if (kind == nullptr) return;
  list(growable_[job.place], draft, is_open && job.is_new && job.each != kind->capacity);
  list(idle_, std::pair(job.busy_until, draft), is_idle);
}

JobAmount JobDrafts::amount_of(std::size_t draft) const {
  return JobAmount::of(kind_of(draft)->nodes, drafts_[draft].each);
}

bool JobDrafts::counts_against(std::size_t draft, std::size_t quota) const {
  return std::ranges::count(quotas_of_places_[drafts_[draft].place], quota) > 0;
}

void JobDrafts::count(std::size_t draft, bool is_added) {
  for (const std::size_t quota : quotas_of_places_[drafts_[draft].place])
    used_[quota] = is_added ? used_[quota] + amount_of(draft) : used_[quota] - amount_of(draft);
  peak_nodes_ = std::max(peak_nodes_, used_.back().nodes);
}

void JobDrafts::advance_to(Seconds now) {
  now_ = now;
  for (; !queued_.empty() && queued_.begin()->first <= now; queued_.erase(queued_.begin()))
    index(queued_.begin()->second, true);
}

Seconds JobDrafts::next_opening(std::optional<std::size_t> place) const {
  const auto next = std::ranges::find_if(
      queued_, [&](const auto& entry) { return !place || drafts_[entry.second].place == *place; });
  return next == queued_.end() ? kNever : next->first;
}

bool JobDrafts::admits(std::size_t draft, const Wish& wish) const {
  const Draft& job = drafts_[draft];
  const JobKind* const kind = kind_of(draft);
  return kind == nullptr || (job.opens <= now_ && kind->may_mix(job.each, wish.need) &&
                             now_ + kind->time_to_start(wish.run_time, wish.saves_state) <= job.closes);
}

bool JobDrafts::has_room(std::size_t draft, const Wish& wish) const {
  return drafts_[draft].each.covers(with_added(drafts_[draft].used, wish.need)) && admits(draft, wish);
}

std::optional<std::size_t> JobDrafts::find_room(std::size_t place, const Wish& wish) const {
  const std::set<Preference>& drafts = with_room_[place];
  // Busy jobs with too little room must not hide the idle ones.
  for (const bool is_idle : {false, true}) {
    auto next = drafts.lower_bound({is_idle, 0, 0});
    for (int tried = 0; next != drafts.end() && (is_idle || tried < kMostDraftsTried); ++next, ++tried) {
      if (has_room(std::get<2>(*next), wish)) return std::get<2>(*next);
    }
  }
  return std::nullopt;
}

Resources JobDrafts::grown(std::size_t draft, const Resources& need) const {
  const Draft& job = drafts_[draft];
  return kind_of(draft)->shape_for(most_of(job.each, with_added(job.used, need)));
}

std::optional<std::size_t> JobDrafts::find_growth(std::size_t place, const Wish& wish,
                                                  bool at_any_cost) const {
  constexpr double kMostIdleShare = 0.2;
  for (const std::size_t draft :
       growable_[place] | std::views::reverse | std::views::take(kMostDraftsTried)) {
    if (!at_any_cost && now_ - drafts_[draft].opens > wish.run_time * kMostIdleShare) break;
    const JobKind& kind = *kind_of(draft);
    if (!kind.capacity.covers(with_added(drafts_[draft].used, wish.need)) || !admits(draft, wish)) continue;
    const JobAmount more = JobAmount::of(kind.nodes, grown(draft, wish.need)) - amount_of(draft);
    if (std::ranges::all_of(quotas_of_places_[place],
                            [&](std::size_t quota) { return quotas_[quota].covers(used_[quota] + more); }))
      return draft;
  }
  return std::nullopt;
}

std::optional<std::set<std::size_t>> JobDrafts::to_end_for(std::size_t place, const JobAmount& amount) const {
  std::set<std::size_t> ended;
  for (const std::size_t quota : quotas_of_places_[place]) {
    JobAmount wanted = used_[quota] + amount;
    for (auto idle = idle_.begin(); !quotas_[quota].covers(wanted); ++idle) {
      if (idle == idle_.end()) return std::nullopt;
      if (!counts_against(idle->second, quota)) continue;
      wanted = wanted - amount_of(idle->second);
      ended.insert(idle->second);
    }
  }
  return ended;
}

Seconds JobDrafts::earliest_new(std::size_t place, const Resources& need) {
  const JobKind* const kind = problem_->kind_at(place);
  if (kind == nullptr || problem_->jobs().is_closed(place)) return kNever;
  const auto ended = to_end_for(place, JobAmount::of(kind->nodes, kind->shape_for(need)));
  has_met_quota_ |= !ended || !ended->empty();
  if (!ended) return kNever;
  Seconds asked = problem_->input().now;
  for (const std::size_t draft : *ended) asked = later(asked, drafts_[draft].busy_until);
  return asked + kind->wait;
}

std::size_t JobDrafts::add_new(std::size_t place, const Resources& need) {
  const JobKind& kind = *problem_->kind_at(place);
  const Resources each = kind.shape_for(need);
  for (const std::size_t ended :
       to_end_for(place, JobAmount::of(kind.nodes, each)).value_or(std::set<std::size_t>())) {
    index(ended, false);
    count(ended, false);
    queued_.erase({drafts_[ended].opens, ended});
    drafts_[ended].closes = -kNever;
  }
  drafts_.push_back({.place = place,
                     .node = problem_->example_of(place),
                     .is_new = true,
                     .each = each,
                     .opens = now_,
                     .closes = now_ + kind.longest});
  count(drafts_.size() - 1, true);
  return drafts_.size() - 1;
}

void JobDrafts::start(std::size_t draft, TaskId task, const Resources& need, Seconds end) {
  index(draft, false);
  Draft& job = drafts_[draft];
  if (job.is_new) {
    count(draft, false);
    job.each = grown(draft, need);
    count(draft, true);
  }
  job.used += need;
  job.busy_until = later(job.busy_until, end);
  job.tasks.push_back(task);
  index(draft, true);
}

void JobDrafts::finish(std::size_t draft, const Resources& need) {
  index(draft, false);
  drafts_[draft].used -= need;
  index(draft, true);
}

}  // namespace weft::engine
