#include "formats/expand/symbolic_links.hpp"

#include <algorithm>
#include <ranges>

#include "base/paths.hpp"

namespace weft::formats {

namespace {

std::string name_in_parent(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

SymbolicLinks::Folder SymbolicLinks::follow(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code unreadable;
  if (real_workflow_folder_.empty()) real_workflow_folder_ = fs::weakly_canonical(folder_, unreadable);
  fs::path whole = real_workflow_folder_ / path;
  fs::file_status status = fs::symlink_status(whole, unreadable);
  // A link may lead to an output that is not there yet.
  for (int links = 0; fs::is_symlink(status) && links < kMostLinks; ++links) {
    whole = fs::weakly_canonical(whole.parent_path() / fs::read_symlink(whole, unreadable), unreadable);
    status = fs::symlink_status(whole, unreadable);
  }
  return {whole.empty() ? path : normal_path(real_workflow_folder_, whole), fs::exists(status)};
}

const SymbolicLinks::Folder& SymbolicLinks::real_folder(const std::string& path, bool notes) {
  std::vector<std::string> unknown;
  const Folder* known = nullptr;
  for (std::string name(parent_of(path)); known == nullptr; name = parent_of(name)) {
    if (name.empty() || name == "/") folders_.try_emplace(name, Folder{name, true, true});
    const auto found = folders_.find(name);
    if (found != folders_.end() && (found->second.is_noted || !notes)) {
      known = &found->second;
    } else {
      unknown.push_back(name);
    }
  }
  for (const std::string& name : std::views::reverse(unknown)) {
    const std::string unfollowed = path_in(known->real, name_in_parent(name));
    Folder folder = known->exists ? follow(unfollowed) : Folder{unfollowed, false};
    if (notes && folder.real != unfollowed) spellings_.emplace(folder.real, name);
    folder.is_noted = notes;
    known = &(folders_[name] = std::move(folder));
  }
  return *known;
}

std::string SymbolicLinks::in_real_folder(const std::string& path) {
  return path_in(real_folder(path, false).real, name_in_parent(path));
}

std::vector<std::string> SymbolicLinks::other_names_of(const std::string& path) {
  const std::string unfollowed = in_real_folder(path);
  const std::string real = real_folder(path, false).exists ? follow(unfollowed).real : unfollowed;
  std::vector<std::string> names{unfollowed, real};
  for (const auto& [folder, spelling] : spellings_) {
    if (folder != "." && is_within(real, folder)) names.push_back(spelling + real.substr(folder.size()));
  }
  std::erase(names, path);
  return names;
}

}  // namespace weft::formats
