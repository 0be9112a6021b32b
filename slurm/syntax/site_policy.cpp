#include "slurm/syntax/site_policy.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include <grp.h>
#include <pwd.h>
#include <strings.h>

#include "slurm/syntax/starts_with.hpp"

namespace weft::sbatch {
namespace {

std::vector<std::string> items_of(std::string text) {
  std::replace_if(text.begin(), text.end(), [](char letter) { return letter == ',' || letter == '"'; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

template <class Item>
bool has(const std::vector<Item>& items, const Item& wanted) {
  return std::find(items.begin(), items.end(), wanted) != items.end();
}

std::optional<std::size_t> limit_in(const std::vector<std::string>& items) {
  const std::string& text = items.front();
  const char* const end = text.data() + text.size();
  if (items.size() == 1 && strcasecmp(items.front().c_str(), "unlimited") == 0) return std::nullopt;
  std::size_t limit = 0;
  if (std::from_chars(text.data(), end, limit).ptr != end || items.size() > 1 || limit == 0)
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
  // Only root may listen on a lower port.
  constexpr int kLowestPort = 1024;
  constexpr int kHighestPort = 65535;
  if (!range.eof() || dash != '-' || low < kLowestPort || high < low || high > kHighestPort)
    throw std::runtime_error("write ports as LOW-HIGH, from 1024 to 65535, such as 60001-63000");
  return {low, high};
}

/// A comment would otherwise run on past a bare carriage return, and sbatch refuses a script that has CRLF.
std::string with_unix_line_ends(std::string text) {
  for (std::size_t end = 0; (end = text.find('\r', end)) != std::string::npos;)
    text.replace(end, text.compare(end, 2, "\r\n") == 0 ? 2 : 1, "\n");
  return text;
}

void read_setting(const std::string& line, SitePolicy& policy) {
  const std::size_t equals = line.find('=');
  const std::vector<std::string> key = items_of(line.substr(0, equals));
  if (key.empty() && equals == std::string::npos) return;
  const std::vector<std::string> items = items_of(line.substr(equals + 1));
  if (key.size() != 1 || equals == std::string::npos || equals != line.rfind('=') || items.empty())
    throw std::runtime_error("write one Name=value on a line");
  const auto is = [&](const char* name) { return strcasecmp(key.front().c_str(), name) == 0; };
  if (!is("Users") && !is("Groups")) policy.lines_for_job += line + '\n';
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

/// Calls getpwuid_r or getgrnam_r with a buffer that grows, as a group's entry may list all its members.
template <class Key, class Entry>
bool look_up(int (*function)(Key, Entry*, char*, std::size_t, Entry**), Key key, Entry& entry,
             std::vector<char>& buffer) {
  Entry* found = nullptr;
  buffer.resize(std::size_t{1} << 18U);
  while (function(key, &entry, buffer.data(), buffer.size(), &found) == ERANGE)
    buffer.resize(buffer.size() * 4);
  return found != nullptr;
}

/// This asks about the user, because many directories list no members in a group's entry.
std::vector<gid_t> groups_of(const std::string& user, gid_t primary) {
  std::vector<gid_t> groups(NGROUPS_MAX);
  int count = NGROUPS_MAX;
  getgrouplist(user.c_str(), primary, groups.data(), &count);
  groups.resize(std::min<std::size_t>(count, groups.size()));
  return groups;
}

/// Each look-up is made only if those before it have not settled the matter.
bool admits_user(const SitePolicy& policy, const SitePolicy::Job& job) {
  if ((policy.users.empty() && policy.groups.empty()) || has(policy.users, std::to_string(job.user)))
    return true;
  std::vector<char> buffer;
  passwd account{};
  const std::string name = look_up(getpwuid_r, job.user, account, buffer) ? account.pw_name : "";
  if (has(policy.users, name)) return true;
  std::vector<gid_t> wanted;
  for (const std::string& group_name : policy.groups) {
    group entry{};
    if (!look_up(getgrnam_r, group_name.c_str(), entry, buffer)) continue;
    if (entry.gr_gid == job.group) return true;
    wanted.push_back(entry.gr_gid);
  }
  if (wanted.empty() || name.empty()) return false;
  const std::vector<gid_t> own = groups_of(name, account.pw_gid);
  return std::find_first_of(own.begin(), own.end(), wanted.begin(), wanted.end()) != own.end();
}

}  // namespace

std::optional<std::filesystem::path> folder_of_slurm_conf() {
  const char* const configured = std::getenv("SLURM_CONF");
  if (configured == nullptr) return std::nullopt;
  std::filesystem::path folder = std::filesystem::path(configured).parent_path();
  const bool is_fetched = starts_with(folder.native(), "/proc/") || folder == "/run/slurm/conf" ||
                          folder.filename() == "conf-cache";
  if (is_fetched) return std::nullopt;
  return folder;
}

std::filesystem::path site_folder() { return folder_of_slurm_conf().value_or("/etc/slurm"); }

SitePolicy SitePolicy::read(const std::filesystem::path& file) {
  std::ifstream stream(file);
  if (!stream && errno != ENOENT)
    throw std::runtime_error("cannot read " + file.native() + ": " + std::strerror(errno));
  return parse({std::istreambuf_iterator<char>(stream), {}}, file.native());
}

SitePolicy SitePolicy::parse(const std::string& text, const std::string& source) {
  constexpr std::string_view kMark = "\uFEFF";
  SitePolicy policy;
  std::istringstream lines(with_unix_line_ends(text.substr(starts_with(text, kMark) ? kMark.size() : 0)));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) try {
      read_setting(line.substr(0, line.find('#')), policy);
    } catch (const std::runtime_error& mistake) {
      throw std::runtime_error(source + ":" + std::to_string(number) + ": " + mistake.what());
    }
  return policy;
}

std::string SitePolicy::objection_to(const Job& job) const {
  const std::vector<std::string> asked = items_of(std::string(job.partitions));
  const auto is_allowed = [&](const std::string& name) { return has(partitions, name); };
  if (!partitions.empty() && (asked.empty() || !std::all_of(asked.begin(), asked.end(), is_allowed))) {
    std::string names;
    for (const std::string& name : partitions) names += (names.empty() ? "" : ", ") + name;
    return "this site runs workflows only in these partitions: " + names;
  }
  if (max_nodes && job.nodes > *max_nodes)
    return "this site limits a workflow's nodes to " + std::to_string(*max_nodes);
  if (max_tasks && job.tasks > *max_tasks)
    return "this site limits a workflow's tasks to " + std::to_string(*max_tasks) + ", and this has " +
           std::to_string(job.tasks);
  if (job.is_exclusive && !allows_whole_nodes)
    return "this site does not let workflows take whole nodes; leave out --exclusive";
  // This comes last, as it may have to wait for a directory server.
  if (!admits_user(*this, job)) return "this site does not let you run workflows; ask its admin";
  return {};
}

}  // namespace weft::sbatch
