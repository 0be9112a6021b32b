#include "shims/query/job_row.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

std::string ranges_of(const std::vector<std::uint32_t>& indices) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < indices.size(); first = ++last) {
    while (last + 1 < indices.size() && indices[last + 1] == indices[last] + 1) ++last;
    ranges.push_back(last == first ? std::to_string(indices[first])
                                   : fmt::format("{}-{}", indices[first], indices[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

bool passes(const std::vector<std::string>& list, std::initializer_list<std::string> names) {
  return list.empty() || std::ranges::any_of(list, [&](const std::string& item) {
           return std::ranges::count(names, in_lower_case(item), in_lower_case) > 0;
         });
}

}  // namespace

std::string JobRow::index_text() const {
  if (indices.empty()) return job.array() == 0 ? "N/A" : std::to_string(job.index());
  return ranges_of(indices) + (job.most_at_once() > 0 ? fmt::format("%{}", job.most_at_once()) : "");
}

std::string JobRow::id() const {
  if (job.array() == 0) return std::to_string(job.id());
  return indices.empty() ? fmt::format("{}_{}", job.array(), job.index())
                         : fmt::format("{}_[{}]", job.array(), index_text());
}

std::string JobRow::state() const { return State_Name(progress().state()); }

std::string JobRow::short_state() const {
  constexpr std::array kByState{"PD", "R", "CD", "F", "CA", "TO", "OOM", "NF", "PR"};
  return kByState.at(progress().state());
}

std::string JobRow::exit_code() const {
  return fmt::format("{}:{}", progress().exit_status(), progress().signal());
}

double JobRow::elapsed() const {
  if (is_pending() || progress().starts() == 0) return 0;
  return (has_ended(progress()) ? progress().end() : os::unix_now().count()) - progress().start();
}

std::string JobRow::path_of(const std::string& pattern) const {
  const std::map<char, std::string> values{
      {'j', std::to_string(job.id())},
      {'A', std::to_string(job.array() == 0 ? job.id() : job.array())},
      {'a', job.array() == 0 ? "4294967294" : std::to_string(job.index())},
      {'x', job.name()},
      {'u', user_name()},
      {'%', "%"}};
  std::string path;
  for (std::size_t next = 0; next < pattern.size(); ++next) {
    const bool is_field = pattern[next] == '%' && values.contains(pattern[next + 1]);
    path += is_field ? values.at(pattern[++next]) : std::string(1, pattern[next]);
  }
  return os::Path(job.folder()) / path;
}

bool JobRow::fits(const Options& options, std::string_view states, std::string_view users) const {
  return passes(options.list(states), {"all", state(), short_state()}) &&
         passes(options.list(users), {user_name(), std::to_string(getuid())}) &&
         (std::ranges::any_of(
              split(job.partition(), ','),
              [&](const std::string& one) { return passes(options.list("partition"), {one}); }) ||
          !options.has("partition")) &&
         passes(options.list("account"), {job.account()}) && passes(options.list("qos"), {job.qos()});
}

JobRows JobRows::ask(capture::Call::Query query, bool folds) {
  capture::Call call;
  *call.mutable_query() = std::move(query);
  capture::Answer answer = ask_run(std::move(call));
  if (!answer.error().empty()) throw InputError(answer.error());
  JobRows found{.own_jobs = {answer.own_jobs().begin(), answer.own_jobs().end()},
                .knows_any = answer.knows_any()};
  std::map<std::pair<capture::JobId, int>, std::size_t> folded;
  for (capture::JobView& job : *answer.mutable_jobs()) {
    const capture::Progress& progress = job.progress();
    if (!folds || job.array() == 0 || progress.starts() > 0) {
      found.rows.push_back({std::move(job)});
      continue;
    }
    const auto [row, is_new] = folded.try_emplace({job.array(), progress.state()}, found.rows.size());
    if (is_new) found.rows.push_back({job});
    found.rows[row->second].indices.push_back(job.index());
  }
  return found;
}

std::string user_name() {
  static const std::string kName = [] {
    const passwd* const entry = getpwuid(getuid());
    return entry == nullptr ? std::to_string(getuid()) : entry->pw_name;
  }();
  return kName;
}

std::string time_text(double time, std::string_view if_none) {
  if (time <= 0) return std::string(if_none);
  const std::string asked = os::variable("SLURM_TIME_FORMAT").value_or("");
  const std::tm parts = fmt::localtime(static_cast<std::time_t>(time));
  std::ostringstream text;
  text << std::put_time(&parts, asked.find('%') == std::string::npos ? "%Y-%m-%dT%H:%M:%S" : asked.c_str());
  return text.str();
}

std::string duration_text(double seconds, bool has_hours) {
  const auto all = static_cast<std::int64_t>(std::max(seconds, 0.0));
  if (all >= 86'400)
    return fmt::format("{}-{:02}:{:02}:{:02}", all / 86'400, all / 3600 % 24, all / 60 % 60, all % 60);
  if (has_hours || all >= 3600)
    return fmt::format("{:0{}}:{:02}:{:02}", all / 3600, has_hours ? 2 : 1, all / 60 % 60, all % 60);
  return fmt::format("{}:{:02}", all / 60, all % 60);
}

std::string memory_text(std::int64_t bytes) {
  const std::int64_t mebibytes = bytes >> 20U;
  if (mebibytes == 0) return "0";
  return mebibytes % 1024 == 0 ? fmt::format("{}G", mebibytes / 1024) : fmt::format("{}M", mebibytes);
}

}  // namespace weft::shims
