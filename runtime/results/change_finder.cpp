#include "runtime/results/change_finder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "runtime/files/dependency_watch.hpp"

namespace weft {

namespace {

using files::Dependency;
using results::Result;

std::string new_input(std::string_view path) { return fmt::format("it has a new input, '{}'", path); }
std::string former_input(std::string_view path) {
  return fmt::format("'{}' is no longer an input of it", path);
}
std::string changed_input(std::string_view path) { return fmt::format("its input '{}' changed", path); }

std::string describe_change(const Upstream::Item& item, bool is_new) {
  if (item.kind == Dependency::OUTPUT) return is_new ? new_input(item.name) : changed_input(item.name);
  if (item.kind == Dependency::JOIN)
    return fmt::format("the results of {}, which it waits for, changed", item.name);
  if (item.name.ends_with('/')) return "what its sub-workflow depends on changed";
  return fmt::format(
      fmt::runtime(is_new ? "it now waits for {}" : "{}, which it waits for, has a new result"), item.name);
}

}  // namespace

std::string ChangeFinder::change_of_variables(TaskId task, const Result& result) const {
  for (const auto& variable : defining_variables(results_->workflow(), task)) {
    if (std::ranges::count(result.variable_digests(), short_digest_of(variable)) == 0)
      return variable.first.starts_with("WEFT_") && variable.first != "WEFT_ITERATION"
                 ? "its container, conda or modules changed"
                 : fmt::format("its variable {} changed", variable.first);
  }
  return "one of its variables was removed";
}

std::string ChangeFinder::change_of_definition(TaskId task, const Result& result) const {
  const Signature& now = results_->signature(task);
  if (now.command != result.command() && !results_->workflow().tasks[task].named_files.empty())
    return "its command or one of its named paths changed";
  if (now.command != result.command())
    return results_->workflow().step_of(task).unusual_rules ? "its run, when, until or setup changed"
                                                            : "its command changed";
  if (now.variables != result.variables()) return change_of_variables(task, result);
  if (now.setting == result.setting()) return {};
  if (results_->workflow().tasks[task].role != Role::work)
    return "its dir, or the path that it reads, changed";
  for (const std::string& path :
       result.state() == Result::SUCCEEDED ? results_->outputs_of(task) : std::vector<std::string>()) {
    if (output_in(result, path) == nullptr) return fmt::format("it has a new output, '{}'", path);
  }
  return "its dir or its list of outputs changed";
}

std::string ChangeFinder::change_upstream(TaskId task, const Result& result,
                                          std::vector<Upstream::Item> items) const {
  if (sum_of(items) == result.upstream()) return {};
  std::multimap<std::uint64_t, const Dependency*> recorded;
  for (const Dependency& dependency : result.dependencies()) {
    if (is_upstream(dependency)) recorded.emplace(key_of(dependency), &dependency);
  }
  // A task that started without a parent does not depend on that parent.
  std::erase_if(items, [&](const Upstream::Item& item) {
    const auto [first, last] = recorded.equal_range(item.key);
    return first != last &&
           std::all_of(first, last, [](const auto& entry) { return entry.second->version() == 0; });
  });
  if (results_->workflow().rules_of(task).may_start_without() && sum_of(items) == result.upstream())
    return {};

  for (const Upstream::Item& item : items) {
    const auto [first, last] = recorded.equal_range(item.key);
    const auto same =
        std::find_if(first, last, [&](const auto& entry) { return entry.second->version() == item.version; });
    if (same == last) return describe_change(item, first == last);
    recorded.erase(same);
  }
  std::erase_if(recorded, [](const auto& entry) { return entry.second->version() == 0; });
  if (recorded.empty()) return "what it waits for changed";
  const Dependency& gone = *recorded.begin()->second;
  if (gone.kind() == Dependency::OUTPUT && results_->writers_of(gone.name()).makers.empty())
    return fmt::format("no task makes its input '{}' any more", gone.name());
  return gone.kind() == Dependency::OUTPUT ? former_input(gone.name())
                                           : fmt::format("it no longer waits for {}", gone.name());
}

std::string ChangeFinder::change_of_input_list(TaskId task, const Result& result) {
  std::set<std::pair<int, std::string_view>> recorded;
  for (const Dependency& dependency : result.dependencies()) {
    if (dependency.kind() == Dependency::INPUT || dependency.kind() == Dependency::OTHER_MATCHES)
      recorded.emplace(dependency.kind(), dependency.name());
  }
  for (const Dependency& input : disk_inputs_.of(task)) {
    if (recorded.erase({input.kind(), input.name()}) > 0) continue;
    // OTHER_MATCHES are recorded only if there are any.
    if (input.kind() == Dependency::INPUT) return new_input(input.name());
    const FileDigests::Version others = disk_inputs_.version_of_others(input);
    if (others.digest != 0)
      return new_input(others.first_changed.empty() ? input.name() : others.first_changed);
  }
  return recorded.empty() ? "" : former_input(recorded.begin()->second);
}

std::string ChangeFinder::change_on_disk(const Dependency& recorded,
                                         const std::vector<std::string>& outputs) {
  const bool is_input = recorded.kind() == Dependency::INPUT || recorded.kind() == Dependency::OTHER_MATCHES;
  results_->disk().refresh(recorded.name());
  const FileDigests::Version now = recorded.kind() == Dependency::OTHER_MATCHES
                                       ? disk_inputs_.version_of_others(recorded)
                                       : results_->versions().version_now(recorded, outputs);
  // Raw data may be archived once the tasks that read it have finished.
  if (now.digest == recorded.version() || (now.digest == 0 && recorded.kind() == Dependency::INPUT))
    return {};
  const std::string& path = now.first_changed.empty() ? recorded.name() : now.first_changed;
  if (is_input) return changed_input(path);
  if (recorded.version() == 0) return fmt::format("'{}', which it names, is there now", path);
  return fmt::format("'{}', which it names, {}", path, now.digest == 0 ? "is gone" : "changed");
}

std::string ChangeFinder::change_of(TaskId task, const Dependency& recorded) {
  if (recorded.kind() == Dependency::VARIABLE) {
    const Variables& parameters = results_->workflow().parameters;
    const auto parameter = std::ranges::find(parameters, recorded.name(), &Variables::value_type::first);
    if (parameter != parameters.end())
      return version_of_variable(parameter->first, parameter->second) == recorded.version()
                 ? ""
                 : fmt::format("the parameter {} changed", parameter->first);
    const bool is_name = recorded.name() == "WEFT_TASK";
    const auto value = is_name ? results_->workflow().tasks[task].name : os::variable(recorded.name());
    if (version_of_variable(recorded.name(), value) == recorded.version()) return {};
    return is_name ? "its name, which it uses, changed"
                   : fmt::format("the environment variable {} changed", recorded.name());
  }
  const std::vector<std::string> outputs = results_->outputs_of(task);
  if (reaches_outputs(recorded, outputs)) return change_on_disk(recorded, outputs);
  const auto [known, is_new] = changes_.try_emplace({recorded.name(), recorded.kind(), recorded.version()});
  if (is_new) known->second = change_on_disk(recorded, outputs);
  return known->second;
}

std::string ChangeFinder::change_of_environment(TaskId task, const Result& result, Files files) {
  const auto is_state = [&](const Dependency& recorded) {
    const bool is_input = recorded.kind() == Dependency::INPUT;
    return is_input ? !results_->writers_of(recorded.name()).updaters.empty()
                    : recorded.kind() != Dependency::SCRIPT && recorded.kind() != Dependency::VARIABLE;
  };
  for (const Dependency& recorded : result.dependencies()) {
    const bool is_new_file = recorded.kind() == Dependency::NAMED && recorded.version() == 0;
    if (is_upstream(recorded) || (files == Files::but_new && is_new_file) ||
        (files == Files::fixed && is_state(recorded)))
      continue;
    if (std::string change = change_of(task, recorded); !change.empty()) return change;
  }
  return {};
}

}  // namespace weft
