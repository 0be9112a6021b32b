#include "weft/formats/formats.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include <fmt/core.h>

#include "formats/platform/platform_yaml.hpp"
#include "formats/readers.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/syntax/xml_document.hpp"
#include "formats/workflow/keys.hpp"
#include "formats/workflow/parameters.hpp"
#include "formats/workflow/workflow_yaml.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

constexpr std::string_view kBlank = " \t\r\n";

/// Skips the blanks and comments, of any format, at the start of the text.
std::string_view past_comments(std::string_view text) {
  constexpr auto kComments =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"#", "\n"}, {"//", "\n"}, {"/*", "*/"}});
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
    const auto* comment =
        std::ranges::find_if(kComments, [&](const auto& marks) { return text.starts_with(marks.first); });
    if (comment == kComments.end()) return text;
    const std::size_t end = comment->second == "\n" ? text.find_first_of("\r\n") : text.find(comment->second);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + comment->second.size());
  }
}

/// Letter case is ignored. A word before a colon does not match, because it is a key of YAML.
bool starts_with_word(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string_view first = text.substr(0, text.find_first_of(" \t\r\n{\"/"));
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(first, word, {}, lower); });
}

bool is_xml(std::string_view start) { return start.starts_with('<') && !start.starts_with("<<"); }
bool is_dot(std::string_view start) { return starts_with_word(start, {"digraph", "strict", "graph"}); }
bool is_pegasus_text(std::string_view start) { return starts_with_word(start, {"file", "task", "edge"}); }
bool is_dagman(std::string_view start) {
  return starts_with_word(start, {"job",
                                  "node",
                                  "splice",
                                  "subdag",
                                  "final",
                                  "include",
                                  "parent",
                                  "script",
                                  "retry",
                                  "vars",
                                  "priority",
                                  "category",
                                  "maxjobs",
                                  "abort-dag-on",
                                  "pre_skip",
                                  "config",
                                  "dot",
                                  "env",
                                  "node_status_file",
                                  "jobstate_log",
                                  "set_job_attr",
                                  "submit-description",
                                  "provisioner",
                                  "service"});
}
bool is_wfformat(std::string_view start) {
  return start.starts_with('{') && start.find("\"schemaVersion\"") != std::string_view::npos;
}

struct Format {
  bool (*recognizes)(std::string_view start);
  Workflow (*parse)(std::string_view text, const std::string& source);
};

constexpr auto kFormats = std::to_array<Format>({
    {is_xml, formats::parse_dax},
    {is_wfformat, formats::parse_wfformat},
    {is_dot, formats::parse_dot},
    {is_pegasus_text, formats::parse_pegasus_text},
});

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

bool formats::is_script(std::string_view text) {
  const std::string_view start = past_comments(text);
  const auto begins_workflow = [&](const formats::Key& key) {
    return key.section == formats::Section::file && start.starts_with(key.name) &&
           start.substr(key.name.size()).starts_with(':');
  };
  return text.starts_with("#!") && !start.starts_with("---") &&
         std::ranges::none_of(formats::workflow_keys(), begins_workflow);
}

Workflow parse_workflow(std::string_view bytes, const std::string& source,
                        const std::filesystem::path& folder, const Environment& environment,
                        WorkflowSettings settings) {
  const formats::InputText text(bytes, source);
  const std::string_view start = past_comments(text.view());
  for (const Format& format : kFormats) {
    if (format.recognizes(start)) return format.parse(text.view(), source);
  }
  if (formats::is_script(text.view()))
    throw FileError(
        source, 1,
        fmt::format("this is a script, not a workflow; save it with no byte-order mark and give weft that "
                    "file, or name it in a workflow, as in tasks: {{job: {{script: {}}}}}",
                    source));
  const bool is_mistyped_dagman = source.ends_with(".dag") && start.find("tasks") == std::string_view::npos;
  if (!settings.parameters.empty() && (is_dagman(start) || is_mistyped_dagman))
    throw InputError(source + " is a DAGMan file, which has no parameters");
  const auto origin = std::make_shared<const Origin>(
      Origin{std::make_shared<const std::string>(text.view()), source, folder, folder, environment,
             std::make_shared<const WorkflowSettings>(std::move(settings))});
  return is_dagman(start) || is_mistyped_dagman ? formats::parse_dagman(origin)
                                                : formats::parse_workflow_yaml(origin);
}

Platform parse_platform(std::string_view bytes, const std::string& source) {
  const formats::InputText text(bytes, source);
  return (is_xml(past_comments(text.view())) ? formats::parse_simgrid : formats::parse_platform_yaml)(
      text.view(), source);
}

bool is_simgrid_platform(std::string_view bytes, const std::string& source) {
  const formats::InputText text(bytes, source);
  return is_xml(past_comments(text.view())) &&
         formats::tag_of(formats::XmlDocument(text.view(), source).root()) == "platform";
}

Workflow read_workflow(const std::filesystem::path& path) {
  return parse_workflow(read_input(path), path,
                        std::filesystem::absolute(path).parent_path().lexically_normal());
}

Variables read_default_parameters(const std::filesystem::path& path) {
  const std::string bytes = read_input(path);
  const formats::InputText text(bytes, path);
  const formats::YamlDocument document = formats::parse_yaml(text.view(), path);
  const auto declared = formats::YamlValue::root(document).find("params");
  Variables parameters;
  if (!declared) return parameters;
  for (const auto& [name, value] : declared->entries("parameter"))
    parameters.emplace_back(name.text(),
                            formats::lacks_value(value) ? "" : formats::read_parameter_value(value));
  return parameters;
}

Variables read_parameters(const std::filesystem::path& path) {
  const std::string bytes = read_input(path);
  const formats::InputText text(bytes, path);
  const formats::YamlDocument document = formats::parse_yaml(text.view(), path);
  Variables parameters;
  for (const auto& [name, value] : formats::YamlValue::root(document).entries("parameter")) {
    if (formats::lacks_value(value))
      throw name.error(fmt::format("'{}' has no value; write \"\" for an empty one", name.text()));
    parameters.emplace_back(name.text(), formats::read_parameter_value(value));
  }
  if (parameters.empty())
    throw FileError(path.native(), 1, "it sets no parameter; write lines of name: value");
  return parameters;
}

Platform read_platform(const std::filesystem::path& path) { return parse_platform(read_input(path), path); }

}  // namespace weft
