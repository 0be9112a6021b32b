#include "slurm/syntax/site_policy.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include <grp.h>
#include <pwd.h>
#include <strings.h>

namespace weft::sbatch {
namespace {

std::vector<std::string> items_of(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == ',' || letter == '"'; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

std::optional<std::size_t> limit_in(const std::vector<std::string>& items) {
  const std::string_view text = items.front();
  if (items.size() == 1 && strcasecmp(items.front().c_str(), "unlimited") == 0) return std::nullopt;
  std::size_t limit = 0;
  if (std::from_chars(text.begin(), text.end(), limit).ptr != text.end() || items.size() > 1 || limit == 0)
    throw std::runtime_error("a limit is a number from 1, or UNLIMITED");
  return limit;
}

bool switch_in(const std::vector<std::string>& items) {
  const auto is = [&](const char* word) { return strcasecmp(items.front().c_str(), word) == 0; };
  if (items.size() > 1 || (!is("yes") && !is("no"))) throw std::runtime_error("write yes or no");
  return is("yes");
}

std::pair<int, int> ports_in(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += item + ' ';
  std::istringstream range(text);
  int low = 0;
  int high = 0;
  char dash = 0;
  range >> low >> dash >> high >> std::ws;
  constexpr int kHighestPort = 65535;
  if (!range.eof() || dash != '-' || low < 1 || high < low || high > kHighestPort)
    throw std::runtime_error("write ports as LOW-HIGH, from 1 to 65535, such as 60001-63000");
  return {low, high};
}

void read_setting(const std::string& line, SitePolicy& policy) {
  const std::size_t equals = line.find('=');
  const std::vector<std::string> key = items_of(line.substr(0, equals));
  if (key.empty() && equals == std::string::npos) return;
  const std::vector<std::string> items = items_of(line.substr(equals + 1));
  if (key.size() != 1 || equals == std::string::npos || equals != line.rfind('=') || items.empty())
    throw std::runtime_error("write one Name=value on a line");
  const auto is = [&](const char* name) { return strcasecmp(key.front().c_str(), name) == 0; };
  for (const auto& [name, list] :
       {std::pair("Users", &policy.users), {"Groups", &policy.groups}, {"Partitions", &policy.partitions}}) {
    if (is(name)) return static_cast<void>(list->insert(list->end(), items.begin(), items.end()));
  }
  for (const auto& [name, limit] : {std::pair("MaxNodes", &policy.max_nodes),
                                    {"MaxTasks", &policy.max_tasks},
                                    {"MaxJobs", &policy.max_jobs}}) {
    if (is(name)) return static_cast<void>(*limit = limit_in(items));
  }
  for (const auto& [name, allows] : {std::pair("WholeNodes", &policy.allows_whole_nodes),
                                     {"Pins", &policy.allows_pins},
                                     {"GiveBack", &policy.allows_giving_back},
                                     {"Successors", &policy.allows_successors}}) {
    if (is(name)) return static_cast<void>(*allows = switch_in(items));
  }
  if (is("Ports")) return static_cast<void>(policy.ports = ports_in(items));
  throw std::runtime_error("unknown setting '" + key.front() +
                           "'; they are Users, Groups, Partitions, MaxNodes, MaxTasks, MaxJobs, "
                           "WholeNodes, Pins, GiveBack, Successors and Ports");
}

bool admits_user(const SitePolicy& policy, const SitePolicy::Job& job) {
  if (policy.users.empty() && policy.groups.empty()) return true;
  // A group's entry lists all its members.
  std::vector<char> buffer(std::size_t{1} << 20U);
  passwd account{};
  passwd* found_account = nullptr;
  getpwuid_r(job.user, &account, buffer.data(), buffer.size(), &found_account);
  const std::string name = found_account == nullptr ? "" : account.pw_name;
  if (std::ranges::count(policy.users, name) + std::ranges::count(policy.users, std::to_string(job.user)) > 0)
    return true;
  return std::ranges::any_of(policy.groups, [&](const std::string& wanted) {
    group entry{};
    group* found = nullptr;
    getgrnam_r(wanted.c_str(), &entry, buffer.data(), buffer.size(), &found);
    if (found == nullptr) return false;
    char** member = entry.gr_mem;
    while (*member != nullptr && name != *member) ++member;
    return entry.gr_gid == job.group || *member != nullptr;
  });
}

}  // namespace

std::filesystem::path site_folder() {
  const char* const configured = std::getenv("SLURM_CONF");
  return configured == nullptr ? "/etc/slurm" : std::filesystem::path(configured).parent_path();
}

SitePolicy SitePolicy::read(const std::filesystem::path& file) {
  SitePolicy policy;
  std::ifstream lines(file);
  if (!lines && errno != ENOENT)
    throw std::runtime_error("cannot read " + file.native() + ": " + std::strerror(errno));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) try {
      constexpr std::string_view kMark = "\uFEFF";
      read_setting(line.substr(0, line.find('#')).substr(line.starts_with(kMark) ? kMark.size() : 0), policy);
    } catch (const std::runtime_error& mistake) {
      throw std::runtime_error(file.native() + ":" + std::to_string(number) + ": " + mistake.what());
    }
  return policy;
}

std::string SitePolicy::objection_to(const Job& job) const {
  if (!admits_user(*this, job)) return "this site does not let you run workflows; ask its admin";
  const std::vector<std::string> asked = items_of(std::string(job.partitions));
  const auto is_allowed = [&](const std::string& name) { return std::ranges::count(partitions, name) > 0; };
  if (!partitions.empty() && (asked.empty() || !std::ranges::all_of(asked, is_allowed))) {
    std::string names;
    for (const std::string& name : partitions) names += (names.empty() ? "" : ", ") + name;
    return "this site runs workflows only in these partitions: " + names;
  }
  if (max_nodes && job.nodes > *max_nodes)
    return "this site limits a workflow's nodes to " + std::to_string(*max_nodes);
  if (max_tasks && job.tasks > *max_tasks)
    return "this site limits a workflow's tasks to " + std::to_string(*max_tasks) + ", and this has " +
           std::to_string(job.tasks);
  return {};
}

}  // namespace weft::sbatch
