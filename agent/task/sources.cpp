#include "agent/task/sources.hpp"

#include "base/limits.hpp"
#include "base/os/matches.hpp"
#include "weft/base/units.hpp"
#include "weft/model/local_path.hpp"

namespace weft::agent {

void read_sources(const wire::StartTask& order, const TaskEnvironment& environment,
                  wire::AttemptReport& report) {
  for (const wire::StartTask::Source& source : order.sources()) {
    const std::string& path = source.path();
    os::exists_after_refresh(environment.resolve(path));
    const auto local = LocalPath::parse(path);
    const os::Path folder = local ? environment.local_folder() : environment.resolve("");
    const std::string& relative = local ? local->relative() : path;
    std::string content = source.is_glob()
                              ? os::list_matches(folder, relative)
                              : os::read_file(folder / relative, limits::kExpansionInputBytes + 1);
    if (content.size() > limits::kExpansionInputBytes)
      throw std::system_error(
          std::make_error_code(std::errc::file_too_large),
          "'" + path + "' is past the limit of " + to_text(Bytes{limits::kExpansionInputBytes}));
    report.add_expansion_input(std::move(content));
  }
}

}  // namespace weft::agent
