#include "weft/cli/input_files.hpp"

#include "weft/formats/platform_yaml.hpp"
#include "weft/formats/workflow_yaml.hpp"
#include "weft/model/limits.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {
namespace {

std::string read_input(const os::Path& path) try {
  const bool is_too_large =
      std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) > limits::kFileBytes;
  std::string text = is_too_large ? "" : os::read_file(path, limits::kFileBytes + 1);
  if (is_too_large || text.size() > limits::kFileBytes) {
    throw InputError(path.native() + " is larger than the limit of " + to_text(Bytes{limits::kFileBytes}));
  }
  return text;
} catch (const std::system_error& failure) {
  throw InputError("cannot read '" + path.native() + "': " + failure.code().message());
}

}  // namespace

WorkflowFile WorkflowFile::read(const std::string& path) { return read_copy(path, path); }

WorkflowFile WorkflowFile::read_copy(const os::Path& copy, const std::string& path) {
  WorkflowFile file{.text = read_input(copy)};
  // A link to a workflow runs where the link is.
  const os::Path absolute = std::filesystem::absolute(path);
  file.path = std::filesystem::weakly_canonical(absolute.parent_path()) / absolute.filename();
  file.workflow = parse_workflow_yaml(file.text, path, file.folder(), os::variable);
  return file;
}

Platform read_platform(const std::string& path) { return parse_platform_yaml(read_input(path), path); }

}  // namespace weft::cli
