#include "agent/environment/software.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "agent/environment/software_text.hpp"
#include "base/paths.hpp"

namespace weft::agent {

namespace {

/// Collects what a container must see of the host, so that some paths work in it.
class Mounts {
 public:
  /// A link on the way may lead through other folders, and each of those must be seen too.
  void add_folder(os::Path folder) {
    for (int links = 0; links < kMostLinks && !folder.empty(); ++links) {
      if (!paths_.insert((folder / "").lexically_normal().parent_path()).second) return;
      folder = with_first_link_followed(folder);
    }
  }

  /// A file comes with its folder, as tools look for an index beside it.
  void add_file(os::Path file) {
    std::error_code unreadable;
    for (int links = 0; links < kMostLinks; ++links) {
      add_folder(is_shared_with_image(file.parent_path()) ? file : file.parent_path());
      const os::Path target = std::filesystem::read_symlink(file, unreadable);
      if (unreadable) return;
      file = std::filesystem::canonical(file.parent_path(), unreadable) / target;
    }
  }

  void add_input(const os::Path& input) {
    namespace fs = std::filesystem;
    std::error_code unreadable;
    if (!fs::is_directory(input, unreadable)) return add_file(input);
    add_folder(input);
    for (fs::recursive_directory_iterator entry(input, fs::directory_options::skip_permission_denied,
                                                unreadable);
         entry != fs::recursive_directory_iterator(); entry.increment(unreadable)) {
      if (!entry->is_symlink(unreadable)) continue;
      if (entry->is_directory(unreadable)) {
        add_folder(entry->path());
      } else {
        add_file(entry->path());
      }
    }
  }

  /// Has one line for each path that no other holds.
  std::string text() const {
    std::vector<std::string> outermost;
    // What a folder holds comes right after it.
    for (const os::Path& path : paths_) {
      if (!is_of_image(path) && (outermost.empty() || !is_within(path.native(), outermost.back())))
        outermost.push_back(path);
    }
    return fmt::to_string(fmt::join(outermost, "\n"));
  }

 private:
  static constexpr int kMostLinks = 40;

  /// The result is empty if the path has no link.
  static os::Path with_first_link_followed(const os::Path& path) {
    os::Path followed;
    bool has_link = false;
    for (const os::Path& part : path) {
      std::error_code no_link;
      const os::Path target = has_link ? os::Path() : std::filesystem::read_symlink(followed / part, no_link);
      followed /= target.empty() ? part : target;
      has_link = has_link || !target.empty();
    }
    return has_link ? followed : os::Path();
  }

  /// Mounting one of these whole would hide the image's software, but a part of it is harmless.
  static bool is_shared_with_image(const os::Path& folder) {
    constexpr std::array kFolders{"/", "/opt", "/usr", "/usr/local", "/usr/share", "/var"};
    return std::ranges::count(kFolders, folder.native()) > 0;
  }

  static bool is_of_image(const os::Path& path) {
    constexpr std::array kFolders{"/bin",       "/dev",      "/etc",           "/lib",          "/lib64",
                                  "/proc",      "/sbin",     "/sys",           "/usr/bin",      "/usr/lib",
                                  "/usr/lib64", "/usr/sbin", "/usr/local/bin", "/usr/local/lib"};
    return is_shared_with_image(path) || std::ranges::any_of(kFolders, [&](const char* folder) {
             return is_within(path.native(), folder);
           });
  }

  std::set<os::Path> paths_;
};

/// Gives the names of the variables that the workflow sets for the task, with spaces between them.
std::string names_of_variables(const wire::StartTask& task) {
  std::string names;
  for (const auto* entries : {&task.variables(), &task.parameters()}) {
    for (const std::string& entry : *entries) names += entry.substr(0, entry.find('=')) + ' ';
  }
  for (const wire::StartTask::Named& named : task.named_files()) names += named.variable() + ' ';
  return names;
}

}  // namespace

std::optional<std::string> own_variable(const wire::StartTask& task, const std::string& name) {
  for (const std::string& entry : task.variables()) {
    if (entry.starts_with(name) && entry[name.size()] == '=') return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

bool has_software(const wire::StartTask& task) {
  return own_variable(task, "WEFT_CONTAINER") || own_variable(task, "WEFT_CONDA") ||
         own_variable(task, "WEFT_MODULES");
}

os::Path input_for_software(const wire::StartTask& task, const TaskEnvironment& environment) {
  constexpr std::string_view kLink = ".link";
  const auto conda = own_variable(task, "WEFT_CONDA");
  std::string place = conda ? *conda : own_variable(task, "WEFT_CONTAINER").value_or("");
  if (place.empty()) return {};
  if (is_within(place, kSoftwareFolder) && place.ends_with(kLink)) {
    place.resize(place.size() - kLink.size());
  } else if (conda) {
    place += "/conda-meta/history";
  }
  return (environment.resolve(own_variable(task, "WEFT_FOLDER").value_or("")) / place / "")
      .lexically_normal();
}

std::string mounts_for(const wire::StartTask& task, const std::vector<std::string>& inputs,
                       const TaskEnvironment& environment) {
  Mounts mounts;
  const os::Path folder = environment.resolve(task.dir());
  mounts.add_folder(folder);
  mounts.add_folder(environment.resolve(""));
  mounts.add_folder(environment.resolve(own_variable(task, "WEFT_FOLDER").value_or("")));
  mounts.add_folder(environment.local_folder());
  for (const std::string& input : inputs) mounts.add_input((folder / input).lexically_normal());
  for (const std::string& output : task.outputs())
    mounts.add_folder(environment.resolve(output).parent_path());
  return mounts.text();
}

os::Arguments with_software(const wire::StartTask& task, os::Arguments command,
                            const TaskEnvironment& environment) {
  const bool has_container = own_variable(task, "WEFT_CONTAINER").has_value();
  // The image has its own bash, if it has any.
  if (has_container && task.arguments().empty()) command.front() = "bash";
  const bool has_gpus = !task.shares().empty() && task.shares(0).gpus_size() > 0;
  command.insert(command.begin(), {"bash", "-c", kWithSoftware, "weft", names_of_variables(task),
                                   has_gpus || environment.is_job_of_its_own() ? "gpus" : ""});
  return command;
}

}  // namespace weft::agent
