#include "runtime/files/dependency_watch.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/paths.hpp"
#include "runtime/command/job_variables.hpp"
#include "runtime/disk/hash.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

namespace {

using files::Dependency;
using Use = NamedPath::Use;

/// Whether the path is a device or one of the system's files, which differ from node to node.
bool is_system_path(const std::string& path) {
  constexpr std::array kFolders{"/dev", "/proc", "/sys",     "/run",     "/etc",
                                "/bin", "/sbin", "/usr/bin", "/usr/sbin"};
  return path.starts_with('/') &&
         std::ranges::any_of(kFolders, [&](const char* folder) { return is_within(path, folder); });
}

Dependency dependency_on(Dependency::Kind kind, const std::string& name, bool is_pattern) {
  Dependency dependency;
  dependency.set_kind(kind);
  dependency.set_name(name);
  dependency.set_is_pattern(is_pattern);
  return dependency;
}

}  // namespace

std::uint64_t version_of_variable(const std::string& name, const std::optional<std::string>& value) {
  return value ? hash_text(hash_text(0, name), *value) : 0;
}

DependencyWatch::DependencyWatch(const Disk& disk, InputVersions& versions, const files::InputPlan& plan,
                                 std::vector<std::string> outputs, const TaskCommands& commands,
                                 const CommandNames& names)
    : disk_(&disk),
      versions_(&versions),
      outputs_(std::move(outputs)),
      workflow_folder_(commands.workflow_folder) {
  for (const files::InputPlan::Input& input : plan.inputs()) {
    if (!input.has_writer())
      watched_.push_back(
          {dependency_on(Dependency::INPUT, input.path(), input.is_pattern()), disk.stat(input.path())});
  }
  for (const NamedPath& named : names.paths)
    add_named(named, std::ranges::count(names.scripts, named.path) > 0, plan);
  for (const std::string& name : names.variables) {
    // The task's own variables are already part of its signature.
    if (commands.own_variable(name) ||
        (!commands.is_parameter(name) && differs_between_jobs(name, commands.lookup())))
      continue;
    watched_.push_back({dependency_on(Dependency::VARIABLE, name, false)});
    watched_.back().dependency.set_version(version_of_variable(name, commands.variable(name)));
  }
}

void DependencyWatch::add_named(const NamedPath& named, bool is_script, const files::InputPlan& plan) {
  const auto is_declared = [&](const files::InputPlan::Input& input) {
    return input.path() == named.path || DeclaredInput{input.path(), input.is_pattern()}.covers(named.path);
  };
  const auto is_output = [&](const std::string& output) { return is_within(named.path, output); };
  // A lone `*` is more often a multiplication than a pattern.
  const bool is_bare_pattern = named.is_pattern && std::ranges::none_of(named.path, [](unsigned char letter) {
                                 return std::isalnum(letter) != 0;
                               });
  if (named.is_changed() || !named.is_known() || is_bare_pattern || is_node_local(named.path) ||
      is_system_path(named.path) || std::ranges::any_of(outputs_, is_output) ||
      std::ranges::any_of(plan.inputs(), is_declared))
    return;

  const auto info = disk_->stat(named.path);
  const bool holds_workflow = named.path == "." || is_within(workflow_folder_, named.path);
  if (info && info->is_folder() && named.use == Use::read && !holds_workflow)
    return watched_.push_back({dependency_on(Dependency::NAMED_FOLDER, named.path, false), info});
  const bool is_pattern = named.is_pattern && !info;
  const bool is_looked_for = named.is_tested || (!info && (named.use == Use::read || is_pattern));
  if (!is_looked_for && (!info || !info->is_file())) return;
  const Dependency::Kind kind = is_script ? Dependency::SCRIPT : Dependency::NAMED;
  const bool is_only_read = is_script || (named.use == Use::read && info) ||
                            std::ranges::count(plan.unchanged_before(), named.path) > 0;
  watched_.push_back({dependency_on(kind, named.path, is_pattern), info, !is_only_read});
}

bool DependencyWatch::is_quick() const {
  constexpr std::int64_t kMostBytes = 1 << 20;
  constexpr std::int64_t kBytesForEachFile = 1 << 14;
  std::int64_t bytes = 0;
  for (const auto& [dependency, before, may_be_changed] : watched_) {
    if (dependency.is_pattern() || (before && before->is_folder())) return false;
    bytes += before ? before->size + kBytesForEachFile : 0;
  }
  return bytes <= kMostBytes;
}

void DependencyWatch::begin() {
  for (Watched& watched : watched_) {
    Dependency& dependency = watched.dependency;
    if (dependency.kind() == Dependency::VARIABLE) continue;
    if (dependency.is_pattern() && watched.may_be_changed_by_task)
      matches_[dependency.name()] = versions_->files_of(dependency, outputs_);
    dependency.set_version(versions_->recent_version(dependency, outputs_));
  }
}

bool DependencyWatch::has_changed(const Watched& watched) const {
  if (const auto before = matches_.find(watched.dependency.name()); before != matches_.end()) {
    return !std::ranges::equal(before->second, versions_->files_of(watched.dependency, outputs_),
                               [](const FoundFile& one, const FoundFile& other) {
                                 return one.path == other.path && other.info.is_unwritten_since(one.info);
                               });
  }
  const auto now = disk_->stat(watched.dependency.name());
  return now && watched.before ? !now->is_unwritten_since(*watched.before)
                               : now.has_value() != watched.before.has_value();
}

void DependencyWatch::end(files::Observed& observed) const {
  for (const Watched& watched : watched_) {
    if (watched.may_be_changed_by_task && has_changed(watched)) {
      observed.add_changed(watched.dependency.name());
    } else {
      *observed.add_dependencies() = watched.dependency;
    }
  }
}

bool DependencyWatch::has_lost_a_file() const {
  return std::ranges::any_of(watched_, [&](const Watched& watched) {
    if (!watched.before && !watched.dependency.is_pattern()) return false;
    if (watched.before && watched.before->is_file()) return !disk_->stat(watched.dependency.name());
    return versions_->version_now(watched.dependency, outputs_).digest != watched.dependency.version();
  });
}

}  // namespace weft
