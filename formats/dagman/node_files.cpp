#include "formats/dagman/node_files.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/syntax/input_text.hpp"

namespace weft::formats {

void NodeFiles::warn_if_missing(const DagNode& node, const std::filesystem::path& file) {
  constexpr std::size_t kMostWarnings = 20;
  const std::string path = (node.dir / file).lexically_normal();
  if (std::error_code missing;
      !looked_for_.insert(path).second || std::filesystem::exists(origin_->folder / path, missing))
    return;
  if (workflow_->warnings.size() < kMostWarnings)
    workflow_->warnings.emplace_back(
        FileError(workflow_->source, node.line,
                  fmt::format("node '{}' needs '{}', which does not exist yet", node.name, one_line(path)))
            .what());
}

const NodeFiles::Content& NodeFiles::of(const DagNode& node) {
  if (node.description) {
    const auto [entry, is_new] =
        descriptions_.try_emplace(node.description.get(), Content{.submit = node.description});
    if (is_new && !node.description->warning().empty())
      workflow_->warnings.push_back(node.description->warning());
    return entry->second;
  }
  const std::string path = (node.dir / node.file).lexically_normal();
  const auto [entry, is_new] = files_.try_emplace(path, Content{.path = path});
  Content& file = entry->second;
  if (!is_new) return file;
  // The file is made an input, so that it is reported if it is missing, and its task runs again if it
  // changes.
  file.id = workflow_->files.add({.path = path, .line = node.line});
  if (std::error_code missing; !std::filesystem::exists(origin_->folder / path, missing)) return file;
  const std::string bytes = origin_->read_script(path);
  const InputText text(bytes, path);
  if (text.view().find('\0') != std::string_view::npos)
    throw FileError(
        path, 1, "this is not text; a node's file is a batch script or a submit file that names the program");
  if (text.view().starts_with("#!") || text.view().find("#SBATCH") != std::string_view::npos) {
    file.script = bytes;
  } else {
    file.submit = std::make_shared<const SubmitFile>(text.view(), path);
    if (!file.submit->warning().empty()) workflow_->warnings.push_back(file.submit->warning());
  }
  return file;
}

const BatchScript& NodeFiles::script_of(const Content& content, Variables macros) {
  const std::string text = content.script.value_or("");
  std::erase_if(macros,
                [&](const auto& macro) { return text.find("$(" + macro.first + ")") == std::string::npos; });
  const BatchScript& script =
      scripts_.try_emplace({content.path, macros}, text, content.path, origin_->folder, macros).first->second;
  if (!script.settings->indices.empty())
    throw FileError(content.path, 1,
                    "--array is not supported in a DAGMan node; give each index a JOB, or use weft's YAML");
  if (with_warnings_given_.insert(content.path).second) script.add_warnings_to(*workflow_);
  return script;
}

}  // namespace weft::formats
