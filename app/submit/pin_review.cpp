#include "app/submit/pin_review.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include <fcntl.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "runtime/journal/journal_file.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/own_jobs.hpp"
#include "slurm/commands/pending_reason.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/sizing/pin.hpp"

namespace weft::app {
namespace {

using Names = std::vector<std::string>;

Names fallback_of(const std::string& job_id) {
  for (const std::string& line : split(slurm::batch_script_of(job_id), '\n')) {
    if (line.starts_with(slurm::Pin::kFallbackLine))
      return split(line.substr(slurm::Pin::kFallbackLine.size()), ' ');
  }
  return {};
}

/// A node may be in several kinds, as a better one can stand in for a worse. Only a node that is in all of
/// them is sure to do its work.
Names equals_of(const std::string& node, const std::vector<Names>& kinds) {
  Names equals;
  for (const Names& kind : kinds) {
    if (std::ranges::count(kind, node) == 0) continue;
    if (equals.empty()) equals = kind;
    const std::set<std::string> members(kind.begin(), kind.end());
    std::erase_if(equals, [&](const std::string& other) { return !members.contains(other); });
  }
  return equals;
}

void move_pin_to_idle_nodes(const std::string& job_id, const Names& hostlists) {
  std::vector<Names> kinds;
  for (const std::string& list : hostlists) kinds.push_back(expand_hostlist(list, limits::kNodes));
  std::set<std::string> idle;
  for (const slurm::NodeRecord& record : slurm::read_node_records()) {
    if (record.is_idle()) idle.insert(record.node.name);
  }
  const Names before = slurm::nodes_named_by(job_id);
  Names named = before;
  for (std::string& node : named) {
    if (idle.contains(node)) continue;
    const Names equals = equals_of(node, kinds);
    const auto other = std::ranges::find_if(equals, [&](const std::string& name) {
      return idle.contains(name) && std::ranges::count(named, name) == 0;
    });
    if (other != equals.end()) node = *other;
  }
  if (named != before) slurm::change_pin(job_id, named);
}

}  // namespace

void release_pin(const std::string& job_id) {
  const Names fallback = fallback_of(job_id);
  if (fallback.empty()) return;
  if (fallback.front() != slurm::Pin::kAnyNodes) return move_pin_to_idle_nodes(job_id, fallback);
  slurm::change_pin(job_id, {});
}

void arrange_pin_review(const RunFolder& run, const os::Path& weft_program) {
  const os::Fd nothing = os::open_file("/dev/null", O_RDWR);
  os::spawn({weft_program, "review-pin", run.path()}, {.folder = "/",
                                                       .input = nothing.get(),
                                                       .output = nothing.get(),
                                                       .errors = nothing.get(),
                                                       .own_session = true});
}

void review_new_pin(const RunFolder& run) {
  // Slurm's scheduler runs once a minute at least.
  constexpr int kMostLooks = 14;
  std::optional<std::string> job_id;
  for (int look = 0; look < kMostLooks; ++look) {
    std::this_thread::sleep_for(std::chrono::seconds(5));
    if (!run.holds_run() || journal::read(run.journal()).state != RunState::pending) return;
    if (!job_id) job_id = slurm::find_job_for(run.path());
    if (!job_id) continue;
    const slurm::OwnJob job = slurm::own_jobs()[*job_id];
    if (!job.is_pending() || slurm::PendingReason::of(job.reason).remedy == slurm::Remedy::release) return;
    if (job.reason != "None") break;
  }
  if (job_id) release_pin(*job_id);
}

}  // namespace weft::app
