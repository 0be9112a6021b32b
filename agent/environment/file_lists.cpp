#include "agent/environment/file_lists.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "agent/environment/software.hpp"
#include "base/os/matches.hpp"
#include "base/text.hpp"
#include "runtime/command/task_commands.hpp"

namespace weft::agent {

namespace {

using Paths = google::protobuf::RepeatedPtrField<wire::StartTask::Path>;

/// Lists paths as the task can use them.
class Lister {
 public:
  Lister(const wire::StartTask& order, const TaskEnvironment& environment)
      : order_(&order),
        environment_(&environment),
        folder_(environment.resolve("")),
        software_(input_for_software(order, environment)),
        stale_(order.stale_matches().begin(), order.stale_matches().end()) {}

  std::string usable(const std::string& path) const {
    return is_node_local(path) ? environment_->resolve(path).native()
                               : path_from(order_->dir(), folder_, path);
  }

  /// Leaves out the input that weft added for the task's software.
  std::string list_inputs(char end) { return list(order_->inputs(), end, software_); }

  std::string list(const Paths& paths, char end, const os::Path& left_out = {}) {
    std::string text;
    for (const wire::StartTask::Path& path : paths) {
      if (!left_out.empty() && (environment_->resolve(path.path()) / "").lexically_normal() == left_out)
        continue;
      if (!path.is_pattern() && !stale_.contains(path.path())) text += usable(path.path()) + end;
      for (const std::string& match :
           path.is_pattern() ? matches_of(path.path()) : std::span<const std::string>())
        text += match + end;
    }
    return text;
  }

 private:
  std::span<const std::string> matches_of(const std::string& pattern) {
    const auto [entry, is_new] = matches_.try_emplace(pattern);
    const auto local = LocalPath::parse(pattern);
    if (!is_new) return entry->second;
    for (const std::string& match :
         split(local ? os::list_matches(environment_->local_folder(), local->relative())
                     : os::list_matches(folder_, pattern),
               '\0')) {
      if (!stale_.contains(match)) entry->second.push_back(usable(local ? LocalPath(match).text() : match));
    }
    return entry->second;
  }

  const wire::StartTask* order_;
  const TaskEnvironment* environment_;
  std::string folder_;
  os::Path software_;
  std::set<std::string> stale_;
  std::map<std::string, std::vector<std::string>> matches_;
};

}  // namespace

bool FileLists::has_patterns(const wire::StartTask& order) {
  return std::ranges::any_of(order.inputs(), &wire::StartTask::Path::is_pattern);
}

std::shared_ptr<int> FileLists::reserve_number() {
  const std::scoped_lock lock(mutex_);
  if (free_numbers_.empty()) free_numbers_.push_back(number_count_++);
  auto number = std::make_unique<int>(free_numbers_.back());
  free_numbers_.pop_back();
  return {number.release(), [this](int* released) {
            const std::unique_ptr<int> owner(released);
            const std::scoped_lock relock(mutex_);
            free_numbers_.push_back(*released);
          }};
}

FileLists::Lists FileLists::write(const wire::StartTask& order, const TaskEnvironment& environment) {
  const std::shared_ptr<int> number = reserve_number();
  const auto store = [&](std::string_view name, const std::string& text) -> std::string {
    if (text.empty()) return "/dev/null";
    const os::Path path = environment.local_folder() / fmt::format(".list-{}-{}", *number, name);
    // On some file systems, a file that is emptied and written again is flushed when it is closed.
    const os::Fd file = os::open_file(path, O_WRONLY | O_CREAT);
    os::write_all(file.get(), text, path.native());
    if (ftruncate(file.get(), static_cast<off_t>(text.size())) != 0)
      os::throw_errno("cannot write " + path.native());
    return path;
  };
  Lister lister(order, environment);
  std::string outputs;
  for (const std::string& output : order.outputs()) outputs += lister.usable(output) + '\n';
  Lists lists{.variables = {"WEFT_INPUTS=" + store("inputs", lister.list_inputs('\n')),
                            "WEFT_OUTPUTS=" + store("outputs", outputs)},
              .reservation = number};
  if (own_variable(order, "WEFT_CONTAINER"))
    lists.variables.push_back("WEFT_MOUNTS=" +
                              mounts_for(order, split(lister.list_inputs('\0'), '\0'), environment));
  for (int index = 0; const wire::StartTask::Named& named : order.named_files()) {
    if (named.is_array()) {
      lists.prelude +=
          fmt::format("mapfile -d '' -t {} <{}; ", named.variable(),
                      shell_quote(store(std::to_string(index++), lister.list(named.paths(), '\0'))));
    } else {
      lists.variables.push_back(named.variable() + "=" +
                                (named.paths().empty() ? "" : lister.usable(named.paths(0).path())));
    }
  }
  if (!lists.prelude.empty() && !order.batch().text().empty()) {
    // A batch script has a bash of its own, which reads this file first.
    const std::string start_file = store(
        "arrays", lists.prelude +
                      R"(BASH_ENV=$WEFT_BASH_ENV; unset WEFT_BASH_ENV; [[ ! $BASH_ENV ]] || . "$BASH_ENV")");
    lists.prelude +=
        fmt::format("export WEFT_BASH_ENV=${{BASH_ENV-}} BASH_ENV={}; ", shell_quote(start_file));
  }
  return lists;
}

}  // namespace weft::agent
