#include "weft/tasks/bundle.hpp"

#include <set>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "client/ssh/transfer.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::client {
namespace {

namespace fs = std::filesystem;

fs::path normal_absolute(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

/// Adds a file or a folder, and asks `admit` about each name and path inside. Pipes, devices and broken links
/// are left out.
void add_tree(Bundle& bundle, const fs::path& path, const fs::path& name,
              const std::function<bool(const fs::path&, const fs::path&)>& admit) try {
  const auto add_one = [&](const fs::path& own_name, const fs::path& own_path) {
    if (!fs::is_regular_file(own_path) && !(fs::is_directory(own_path) && fs::is_empty(own_path))) return;
    const std::string& holder = bundle.files.emplace(own_name, own_path).first->second;
    if (holder != own_path)
      throw InputError(fmt::format("{} and {} would both be '{}' on the cluster", holder, own_path.native(),
                                   own_name.native()));
  };
  add_one(name, path);
  if (!fs::is_directory(path)) return;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::follow_directory_symlink);
       entry != end(entry); ++entry) {
    const fs::path own_name = (name / entry->path().lexically_relative(path)).lexically_normal();
    if (admit(own_name, entry->path())) {
      add_one(own_name, entry->path());
    } else {
      entry.disable_recursion_pending();
    }
  }
} catch (const fs::filesystem_error& failure) {
  throw InputError(fmt::format("cannot send {}: {}",
                               (failure.path1().empty() ? path : failure.path1()).native(),
                               failure.code().message()));
}

/// The files that a workflow declares by relative paths.
struct DeclaredFiles {
  std::set<fs::path> inputs;
  std::set<fs::path> outputs;
};

/// A workflow that cannot be read here declares nothing. It may still be valid on the cluster, which has
/// other variables and files.
DeclaredFiles declared_in(const fs::path& file) try {
  DeclaredFiles declared;
  for (const File& named : read_workflow(file).files) {
    if (stays_inside(named.path)) (named.writer ? declared.outputs : declared.inputs).insert(named.path);
  }
  return declared;
} catch (const InputError&) {
  return {};
}

bool is_hidden(const fs::path& name) { return name.native().starts_with('.') && name != "."; }

void add_folder_of(Bundle& bundle, const fs::path& file) {
  constexpr std::size_t kMostFiles = 10'000;
  constexpr std::uintmax_t kMostBytes = 1U << 30U;
  const fs::path folder = file.parent_path();
  const auto refuse = [&](std::string_view why) {
    throw InputError(
        fmt::format("the workflow's folder, {}, {}; name what it needs with --send", folder.native(), why));
  };
  if (folder == normal_absolute(os::variable("HOME").value_or("/"))) refuse("is your whole home");
  const DeclaredFiles declared = declared_in(file);
  std::uintmax_t bytes = 0;
  add_tree(bundle, folder, ".", [&](const fs::path& name, const fs::path& path) {
    const fs::path last = name.filename();
    if (declared.outputs.contains(name)) {
      bundle.old_outputs.push_back(name);
      return false;
    }
    if (is_hidden(last) || last == "weft-runs" || last == "weft-studies") return false;
    bytes += fs::is_regular_file(path) ? fs::file_size(path) : 0;
    if (bundle.files.size() >= kMostFiles || bytes > kMostBytes)
      refuse("holds more than 10,000 files or 1 GiB");
    return true;
  });
  for (const fs::path& input : declared.inputs) {
    if (std::ranges::any_of(input, is_hidden) && fs::exists(folder / input)) bundle.add(input, folder);
  }
}

}  // namespace

std::string Bundle::add(const fs::path& path, const fs::path& base) {
  const fs::path whole = normal_absolute(base / path);
  if (!fs::is_regular_file(whole) && !fs::is_directory(whole))
    throw InputError(fmt::format("cannot send {}: there is no such file or folder", path.native()));
  const fs::path relative = whole.lexically_relative(normal_absolute(base));
  const fs::path own_name = stays_inside(relative) ? relative : whole.filename();
  add_tree(*this, whole, own_name, [](const fs::path&, const fs::path&) { return true; });
  return own_name;
}

Bundle bundle_workflow(const fs::path& file, const std::vector<fs::path>& sent) {
  const fs::path whole = normal_absolute(file);
  if (!fs::is_regular_file(whole))
    throw InputError(fmt::format("cannot send {}: there is no such file", file.native()));
  Bundle bundle{.name = whole.stem(), .results = whole.parent_path()};
  bundle.workflow = bundle.add(whole, bundle.results);
  for (const fs::path& path : sent) bundle.add(normal_absolute(path), bundle.results);
  if (sent.empty()) add_folder_of(bundle, whole);
  return bundle;
}

}  // namespace weft::client
