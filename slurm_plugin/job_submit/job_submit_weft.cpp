// Runs inside slurmctld for every job: it keeps no state, and only weft's own jobs make it read the site's
// file, or can be refused.

#include <algorithm>
#include <cctype>
#include <charconv>
#include <exception>
#include <optional>
#include <string>

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

#include "slurm/syntax/protocol.hpp"
#include "slurm/syntax/site_policy.hpp"
#include "slurm/syntax/starts_with.hpp"

extern "C" {
extern const char plugin_name[] = "Pins weft jobs to their planned nodes";
extern const char plugin_type[] = "job_submit/weft";
extern const std::uint32_t plugin_version = SLURM_VERSION_NUMBER;

// Slurm frees a job's strings with its own allocator, which it exports but does not declare publicly.
char* slurm_xstrdup(const char* text);
void slurm_xfree(void** pointer);
}

namespace {

namespace protocol = weft::sbatch;
using protocol::starts_with;

constexpr std::size_t kLongestPrediction = 32;
constexpr std::size_t kLongestNodeList = 65536;

std::string_view text_or_empty(const char* text) { return text == nullptr ? "" : text; }

void assign(char*& field, const std::string& text) {
  slurm_xfree(reinterpret_cast<void**>(&field));
  field = slurm_xstrdup(text.c_str());
}

void append(char*& field, std::string_view separator, const std::string& text) {
  const std::string before(text_or_empty(field));
  assign(field, before.empty() ? text : before + std::string(separator) + text);
}

std::string_view control_variable(const job_desc_msg_t& job, std::string_view name) {
  constexpr std::string_view kPrefix = "SPANK_";
  for (std::uint32_t index = 0; job.spank_job_env != nullptr && index < job.spank_job_env_size; ++index) {
    std::string_view entry = text_or_empty(job.spank_job_env[index]);
    if (starts_with(entry, kPrefix)) entry.remove_prefix(kPrefix.size());
    if (starts_with(entry, name) && starts_with(entry.substr(name.size()), "="))
      return entry.substr(name.size() + 1);
  }
  return {};
}

/// The values come from the user. With no brackets, a list of nodes cannot expand inside Slurm.
bool is_plain(std::string_view text, std::size_t longest, std::string_view punctuation) {
  return !text.empty() && text.size() <= longest && std::all_of(text.begin(), text.end(), [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

/// It also returns true where finding out would hold up the controller.
bool excludes_any(const char* excluded, std::string_view nodes, std::uint32_t count) {
  constexpr std::int64_t kMostComparisons = 1'000'000;
  if (text_or_empty(excluded).size() > kLongestNodeList) return true;
  auto* const list = slurm_hostlist_create(excluded);
  if (list == nullptr) return true;
  bool found = std::int64_t{slurm_hostlist_count(list)} * count > kMostComparisons;
  while (!nodes.empty() && !found) {
    const std::string node(nodes.substr(0, nodes.find(',')));
    nodes.remove_prefix(std::min(node.size() + 1, nodes.size()));
    found = slurm_hostlist_find(list, node.c_str()) >= 0;
  }
  slurm_hostlist_destroy(list);
  return found;
}

/// Names the part of the job's actual request that the planned nodes may not meet.
std::optional<std::string> conflict_with(const job_desc_msg_t& job, std::string_view nodes,
                                         std::uint32_t count, bool is_task) {
  const std::string_view partition = text_or_empty(job.partition);
  if (!text_or_empty(job.req_nodes).empty()) return "node list";
  if (!text_or_empty(job.reservation).empty()) return "reservation";
  // A task's job comes from the run itself, and not from a user's flags that weft may have misread.
  if (!is_task && !partition.empty() && partition != control_variable(job, protocol::kPartitionVariable))
    return "partition";
  if (!is_task && text_or_empty(job.features) != control_variable(job, protocol::kConstraintVariable))
    return "constraint";
  if (job.max_nodes != NO_VAL && job.max_nodes != 0 && count > job.max_nodes) return "node count";
  if (!text_or_empty(job.exc_nodes).empty() && excludes_any(job.exc_nodes, nodes, count))
    return "excluded nodes";
  return std::nullopt;
}

void tell(char** message, const std::string& text) {
  if (message != nullptr) append(*message, "\n", "weft: " + text);
}

void pin(job_desc_msg_t& job, std::string_view nodes, bool is_task, char** message) {
  if (!is_plain(nodes, kLongestNodeList, ",._-") || nodes.front() == ',' || nodes.back() == ',') return;
  const auto count = static_cast<std::uint32_t>(std::count(nodes.begin(), nodes.end(), ',') + 1);
  if (const auto conflict = conflict_with(job, nodes, count, is_task))
    return tell(message, "the plan does not fit the job's " + *conflict + ", so Slurm picks the nodes");
  assign(job.req_nodes, std::string(nodes));
  // A job may name only some of its nodes, and leave the rest to Slurm.
  if (job.min_nodes == NO_VAL || job.min_nodes <= count) job.min_nodes = job.max_nodes = count;
}

/// It only ever narrows what the user asked for.
void keep_picked_partition(job_desc_msg_t& job) {
  constexpr std::size_t kLongestName = 256;
  const std::string picked(control_variable(job, protocol::kPickedPartitionVariable));
  const std::string asked = "," + std::string(text_or_empty(job.partition)) + ",";
  if (is_plain(picked, kLongestName, "._-+") && asked.find("," + picked + ",") != std::string::npos)
    assign(job.partition, picked);
}

protocol::SitePolicy::Job as_the_site_sees(const job_desc_msg_t& job) {
  const std::string_view typed = control_variable(job, protocol::kTasksVariable);
  std::size_t tasks = 0;
  std::from_chars(typed.data(), typed.data() + typed.size(), tasks);
  const std::uint32_t nodes = job.max_nodes == NO_VAL || job.max_nodes == 0 ? job.min_nodes : job.max_nodes;
  return {job.user_id,
          job.group_id,
          text_or_empty(job.partition),
          nodes == NO_VAL ? 1 : nodes,
          tasks,
          job.shared == JOB_SHARED_NONE};
}

/// Gives the site's objection, if it has one. A site whose file is wrong runs no workflows, rather than any.
std::string admit_workflow(job_desc_msg_t& job, std::string_view prediction, char** message) try {
  const protocol::SitePolicy policy = protocol::SitePolicy::read();
  if (is_plain(prediction, kLongestPrediction, ". ()")) {
    keep_picked_partition(job);
    if (policy.allows_pins) pin(job, control_variable(job, protocol::kNodesVariable), false, message);
    append(job.comment, "; ", std::string(protocol::kCommentPrefix).append(prediction));
  }
  return policy.objection_to(as_the_site_sees(job));
} catch (const std::runtime_error& mistake) {
  return mistake.what();
}

}  // namespace

extern "C" int job_submit(job_desc_msg_t* job, std::uint32_t /*user*/, char** message) try {
  const std::string_view comment = text_or_empty(job->comment);
  if (starts_with(comment, protocol::kTaskCommentPrefix)) {
    // If the site's file is wrong, the task of a run that has begun goes ahead with no pin.
    if (protocol::SitePolicy::read().allows_pins)
      pin(*job, comment.substr(protocol::kTaskCommentPrefix.size()), true, message);
    return SLURM_SUCCESS;
  }
  const std::string_view prediction = control_variable(*job, protocol::kPredictionVariable);
  if (prediction.empty() && !starts_with(comment, protocol::kCommentPrefix)) return SLURM_SUCCESS;
  const std::string objection = admit_workflow(*job, prediction, message);
  if (objection.empty()) return SLURM_SUCCESS;
  tell(message, objection);
  return ESLURM_ACCESS_DENIED;
} catch (const std::exception&) {
  return SLURM_SUCCESS;
}

// Its arguments differ between Slurm versions, and it reads none of them.
extern "C" int job_modify() { return SLURM_SUCCESS; }
