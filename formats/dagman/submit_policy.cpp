#include "formats/dagman/submit_policy.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <sys/utsname.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/dagman/class_ad.hpp"
#include "formats/dagman/submit_commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

using AdAttributes = ClassAdExpression::Attributes;

/// It gives 0 if the command is absent.
int count_in(const Macros& macros, const std::string& name, int most = std::numeric_limits<int>::max()) try {
  const std::string text = macros.value(name);
  return text.empty() ? 0 : parse_count(text, 0, most);
} catch (const InputError& mistake) {
  throw InputError(fmt::format("{}: {}", name, mistake.what()));
}

[[noreturn]] void refuse_expression(const Macros& macros, const char* name, std::string_view advice) {
  throw InputError(fmt::format("{} = {} is not supported; {}", name, one_line(macros.value(name)), advice));
}

void check_requirements(const Macros& macros) {
  const std::string text = macros.value("requirements");
  if (text.empty()) return;
  utsname host{};
  uname(&host);
  // No node has the name of a machine of the pool, so a job may exclude those.
  const AdAttributes node{{"opsys", "linux"},       {"arch", in_lower_case(&host.machine[0])},
                          {"machine", ""},          {"name", ""},
                          {"hasfiletransfer", 1.0}, {"filesystemdomain", "shared"},
                          {"uiddomain", "shared"}};
  if (ClassAdExpression(text).holds(node) != true)
    refuse_expression(macros, "requirements",
                      "use request_cpus and request_memory, choose the run's nodes with sbatch --constraint, "
                      "and remove it");
}

/// Gives a job's attributes after each kind of failure that the expression could tell apart.
std::vector<AdAttributes> failures_for(const ClassAdExpression& expression) {
  std::vector<int> statuses{1};
  for (const int number : expression.numbers()) {
    if (number > 0 && number < 255) statuses.insert(statuses.end(), {number, number + 1});
  }
  std::vector<AdAttributes> all;
  for (const double status : statuses) {
    all.push_back(
        {{"exitbysignal", 0.0}, {"exitcode", status}, {"exitsignal", ClassAdExpression::Undefined{}}});
    all.push_back(
        {{"exitbysignal", 1.0}, {"exitcode", ClassAdExpression::Undefined{}}, {"exitsignal", status}});
  }
  return all;
}

/// A job that HTCondor would hold fails here, as nobody could release it.
void check_exit_policy(const Macros& macros, const SubmitPolicy& policy) {
  const AdAttributes success{
      {"exitbysignal", 0.0}, {"exitcode", 0.0}, {"exitsignal", ClassAdExpression::Undefined{}}};
  const auto is_given = [&](const char* name) { return !macros.value(name).empty(); };
  if (is_given("on_exit_remove")) {
    const ClassAdExpression leaves(macros.value("on_exit_remove"));
    // With max_retries, the job leaves the queue when either says so.
    const auto agrees = [&](const AdAttributes& failure) {
      return leaves.holds(failure, policy.retries == 0) == (policy.retries == 0);
    };
    if (leaves.holds(success, true) != true || !std::ranges::all_of(failures_for(leaves), agrees))
      refuse_expression(macros, "on_exit_remove", "use max_retries alone, or RETRY with UNLESS-EXIT");
  }
  bool may_be_held = policy.timeout.has_value();
  if (is_given("on_exit_hold")) {
    const ClassAdExpression is_held(macros.value("on_exit_hold"));
    if (is_held.holds(success) != false)
      refuse_expression(macros, "on_exit_hold", "let a POST script fail the node");
    may_be_held |= std::ranges::any_of(
        failures_for(is_held), [&](const AdAttributes& failure) { return is_held.holds(failure) != false; });
  }
  if (may_be_held && is_given("periodic_release") &&
      ClassAdExpression(macros.value("periodic_release")).holds({}) != false)
    refuse_expression(macros, "periodic_release", "use max_retries to run a failed job again");
}

void check_periodic_policy(const Macros& macros, const SubmitPolicy& policy) {
  constexpr double kRunning = 2;
  AdAttributes job{{"jobstatus", kRunning}, {"holdreasoncode", ClassAdExpression::Undefined{}}};
  for (const char* count : {"numjobstarts", "numshadowstarts", "jobruncount"})
    job[count] = 1.0 + policy.retries;
  for (const char* name : {"periodic_hold", "periodic_remove", "periodic_vacate"}) {
    if (const std::string text = macros.value(name);
        !text.empty() && ClassAdExpression(text).holds(job) != false)
      refuse_expression(macros, name, "limit the job with allowed_execute_duration or request_memory");
  }
}

std::vector<ResourceNeed> concurrency_needs(const Macros& macros, const ResourceLimits& totals) {
  std::string list = in_lower_case(macros.value("concurrency_limits"));
  std::ranges::replace_if(list, [](char letter) { return letter == ',' || letter == '"'; }, ' ');
  std::vector<ResourceNeed> needs;
  for (const std::string& entry : split(list, ' ')) {
    const std::string name = entry.substr(0, entry.find(':'));
    const auto total = totals.find(name);
    if (total == totals.end())
      throw InputError(
          fmt::format("concurrency_limits: the limit of '{0}' is not known; write {0}_LIMIT = number in "
                      "a file that the DAG names with CONFIG",
                      one_line(name)));
    const int count =
        name == entry ? 1 : parse_count(entry.substr(name.size() + 1), 1, std::numeric_limits<int>::max());
    if (count > total->second)
      throw InputError(fmt::format("concurrency_limits: '{}' is more than its limit of {}", one_line(entry),
                                   total->second));
    needs.push_back({name, count, total->second});
  }
  return needs;
}

}  // namespace

SubmitPolicy::SubmitPolicy(const Macros& macros, const ResourceLimits& totals)
    : retries(count_in(macros, "max_retries", limits::kRetries)),
      most_at_once(count_in(macros, "max_materialize")),
      resources(concurrency_needs(macros, totals)) {
  refuse_unsupported_commands(macros);
  for (const char* name : {"allowed_execute_duration", "allowed_job_duration"}) {
    if (const Seconds limit(count_in(macros, name)); limit.count() > 0)
      timeout = sooner(limit, timeout.value_or(limit));
  }
  constexpr std::string_view kRequest = "request_";
  for (const std::string& name : macros.names()) {
    // HTCondor takes the singulars for mistakes.
    if (!name.starts_with(kRequest) || !command_named(name).empty() || name == "request_cpu" ||
        name == "request_gpu")
      continue;
    if (const int count = count_in(macros, name); count > 0)
      resources.push_back({name.substr(kRequest.size()), count});
  }
  check_requirements(macros);
  check_exit_policy(macros, *this);
  check_periodic_policy(macros, *this);
}

void SubmitPolicy::apply_to(Step& step) const {
  step.retries += retries;
  step.timeout = timeout;
  if (resources.empty() && most_at_once == 0) return;
  Rules rules = step.rules();
  rules.resources = resources;
  if (most_at_once > 0 && rules.dag_part == DagPart::job) rules.most_at_once = most_at_once;
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
}

}  // namespace weft::formats
