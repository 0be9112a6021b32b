#include "runtime/store/saved_settings.hpp"

#include <sstream>

#include <fmt/core.h>

#include "base/os/files.hpp"

namespace weft {

// The file is a list of entries, each a kind, a name and a value. A NUL ends each of the three.

void save_settings(const RunFolder& run, const WorkflowSettings& settings) {
  std::string bytes;
  for (const auto& [path, text] : settings.scripts)
    bytes += fmt::format("script{0}{1}{0}{2}{0}", '\0', path, text);
  for (const auto& [name, value] : settings.parameters)
    bytes += fmt::format("param{0}{1}{0}{2}{0}", '\0', name, value);
  if (bytes.empty()) return os::remove_tree(run.settings());
  os::replace_file(run.settings(), bytes);
}

WorkflowSettings load_settings(const RunFolder& run) {
  WorkflowSettings settings;
  std::istringstream entries(os::exists_after_refresh(run.settings()) ? os::read_file(run.settings()) : "");
  for (std::string kind, name, value; std::getline(entries, kind, '\0') &&
                                      std::getline(entries, name, '\0') &&
                                      std::getline(entries, value, '\0');) {
    if (kind == "script") settings.scripts[name] = value;
    if (kind == "param") settings.parameters.emplace_back(name, value);
  }
  return settings;
}

}  // namespace weft
