#include "runtime/command/command_names.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "runtime/command/argument_uses.hpp"
#include "runtime/command/program_names.hpp"
#include "runtime/command/shell_names.hpp"

namespace weft {

namespace {

using Use = NamedPath::Use;

constexpr std::size_t kMostScripts = 500;
constexpr std::int64_t kLargestScript = 1 << 20;
constexpr std::string_view kShellExtensions = " .sh .bash .ksh .zsh .sbatch .slurm .job ";
constexpr std::string_view kOtherExtensions =
    " .py .R .r .Rmd .jl .pl .pm .rb .js .mjs .awk .m .lua .tcl .gp ";

std::string_view extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : path.substr(dot);
}

bool has_script_extension(std::string_view path) {
  return is_one_of(extension_of(path), kShellExtensions) || is_one_of(extension_of(path), kOtherExtensions);
}

bool is_for_shell(std::string_view path, std::string_view text) {
  if (!text.starts_with("#!")) return !is_one_of(extension_of(path), kOtherExtensions);
  return std::ranges::any_of(split(text.substr(0, text.find('\n')), ' '),
                             [](const std::string& word) { return word.ends_with("sh"); });
}

/// Reads commands and the scripts that they lead to, and merges all that these mention.
class NameCollector {
 public:
  NameCollector(const VariableLookup& lookup, const Disk& disk, const std::string& workflow_folder)
      : lookup_(&lookup), disk_(&disk), root_(workflow_folder) {}

  void read(const CommandText& command) {
    folder_ = command.folder;
    std::size_t next = all_.paths.size();
    add(read_shell(command.script, "bash"), "");
    for (; next < all_.paths.size() && all_.scripts.size() < kMostScripts; ++next)
      read_if_script(NamedPath(all_.paths[next]));
  }

  CommandNames take() { return std::move(all_); }

 private:
  Names read_shell(std::string_view text, const std::string& own_path) const {
    return names_in_shell(text, [&](const std::string& name) -> std::optional<std::string> {
      if (name == "0" || name == "BASH_SOURCE") return root_ / own_path;
      if (name == "PWD" || name == "SLURM_SUBMIT_DIR") return root_ / folder_;
      return (*lookup_)(name);
    });
  }

  void read_if_script(const NamedPath& named) {
    if (named.is_pattern || named.is_changed() || named.use == Use::tested || !named.is_known()) return;
    const bool is_surely_script = named.use == Use::run || has_script_extension(named.path);
    if (!is_surely_script && (named.use == Use::read || !extension_of(named.path).empty())) return;
    const auto info = disk_->stat(named.path);
    if (!info || !info->is_file() || info->size > kLargestScript ||
        (!is_surely_script && !info->is_executable))
      return;
    const std::string text = disk_->read(named.path, info->size).value_or("");
    if (text.find('\0') != std::string::npos) return;
    all_.scripts.push_back(named.path);
    // A script imports from the folder of the file that the link leads to.
    if (const auto target = info->is_link ? disk_->link_target(named.path) : std::nullopt)
      add_in(parent_of(named.path), {*target}, Use::run);
    const bool is_shell = is_for_shell(named.path, text);
    const Names names =
        is_shell ? read_shell(text, named.path) : names_in_program(text, extension_of(named.path));
    if (!is_shell) std::ranges::copy(names.variables, std::back_inserter(all_.variables_of_programs));
    add(names, named.path);
  }

  /// `script` is the file that the names come from, and is empty for the task's own command.
  void add(const Names& names, const std::string& script) {
    for (const std::string& variable : names.variables) {
      if (std::ranges::count(all_.variables, variable) == 0) all_.variables.push_back(variable);
    }
    std::ranges::copy(names.numbers, std::back_inserter(all_.numbers));
    for (const NamedPath& named : names.paths) {
      if (named.use == Use::program) add_from_search_path(named);
      add_in(folder_, named, named.use == Use::program ? Use::unknown : named.use);
      if (script.empty() || named.is_changed() || named.is_pattern) continue;
      // In "$here/helper.sh", the unknown part is most likely the script's own folder.
      NamedPath beside = named;
      if (beside.path.starts_with(std::string{kUnknownText, '/'})) beside.path.erase(0, 2);
      if (beside.path == named.path && (parent_of(script) == folder_ || named.path.starts_with('/')))
        continue;
      add_in(parent_of(script), beside, named.use == Use::run ? Use::run : Use::unknown);
    }
  }

  /// The system's programs may differ from node to node, so only the user's own count.
  void add_from_search_path(const NamedPath& program) {
    if (!user_program_folders_) {
      const std::string home = (*lookup_)("HOME").value_or("");
      user_program_folders_ = split((*lookup_)("PATH").value_or(""), ':');
      std::erase_if(*user_program_folders_, [&](const std::string& folder) {
        return folder.starts_with('/') && !is_within(folder, root_.native()) &&
               (home.size() < 2 || !is_within(folder, home));
      });
    }
    for (const std::string& folder : *user_program_folders_)
      add_in(path_in(folder_, folder), program, Use::run);
  }

  void add_in(std::string_view folder, NamedPath named, Use use) {
    named.use = use;
    named.is_tested = use == Use::tested;
    // A path that starts with an unknown part may be absolute.
    if (!named.path.starts_with(kUnknownText)) named.path = normal_path(root_, path_in(folder, named.path));
    const auto [place, is_new] = index_of_path_.try_emplace(named.path, all_.paths.size());
    if (is_new) return all_.paths.push_back(std::move(named));
    NamedPath& first = all_.paths[place->second];
    first.is_in_background |= named.is_in_background && named.use != Use::read && named.use != Use::tested;
    first.is_tested |= named.is_tested;
    // A file counts as read-only only if every use reads it.
    const bool is_stronger_use = named.is_changed() || use == Use::run || first.use == Use::tested ||
                                 (first.use == Use::read && use == Use::unknown);
    if (!first.is_changed() && is_stronger_use) first.use = use;
  }

  const VariableLookup* lookup_;
  const Disk* disk_;
  std::filesystem::path root_;
  /// The folder in which the current command runs.
  std::string folder_;
  std::optional<std::vector<std::string>> user_program_folders_;
  CommandNames all_;
  std::unordered_map<std::string, std::size_t> index_of_path_;
};

}  // namespace

CommandNames names_of_commands(const std::vector<CommandText>& commands, const VariableLookup& lookup,
                               const Disk& disk, const std::string& workflow_folder) {
  NameCollector collector(lookup, disk, workflow_folder);
  for (const CommandText& command : commands) {
    if (!command.script.empty()) collector.read(command);
  }
  return collector.take();
}

std::string as_script(const std::vector<std::string>& arguments) {
  std::string script;
  for (const std::string& argument : arguments) script += shell_quote(argument) + " ";
  return script;
}

}  // namespace weft
