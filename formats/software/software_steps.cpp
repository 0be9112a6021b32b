#include "formats/software/software_steps.hpp"

#include <regex>

#include <fmt/format.h>

#include "base/paths.hpp"
#include "base/safe_name.hpp"
#include "base/text.hpp"
#include "formats/software/prepare_text.hpp"
#include "formats/software/recipe_files.hpp"
#include "formats/syntax/document_builder.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

namespace {

namespace fs = std::filesystem;

bool is_environment_file(std::string_view source) {
  return source.ends_with(".yml") || source.ends_with(".yaml") || source.ends_with(".txt") ||
         source.ends_with(".lock");
}

/// Looks where micromamba and conda keep named environments. The path is empty if it finds none.
fs::path folder_of_named(const std::string& name, const Origin& origin) {
  const auto variable = [&](const char* key) { return origin.environment(key).value_or(""); };
  std::vector<fs::path> parents;
  for (const std::string& parent : split(variable("CONDA_ENVS_PATH"), ':')) parents.emplace_back(parent);
  const fs::path home = variable("HOME");
  for (const fs::path& root :
       {fs::path(variable("MAMBA_ROOT_PREFIX")), fs::path(variable("CONDA_EXE")).parent_path().parent_path(),
        home / ".conda", home / "micromamba", home / ".local/share/mamba"})
    parents.push_back(root / "envs");
  for (const fs::path& parent : parents) {
    if (std::error_code missing;
        parent.is_absolute() && fs::is_directory(parent / name / "conda-meta", missing))
      return parent / name;
  }
  return {};
}

/// FNV-1a, as the names must be the same in every build.
std::uint32_t short_hash(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 16777619U;
  return hash;
}

}  // namespace

std::string SoftwareSteps::text_of(const YamlValue& value, const Step& step) const {
  if (value.text().starts_with("~/")) throw value.error("write $HOME instead of ~ in a path");
  const Task any_member{.name = step.name};
  const Environment environment = [&](const std::string& name) { return origin_->variable(name); };
  try {
    return Scope{&any_member, &step, &environment}.expand(value);
  } catch (const FileError&) {
    throw value.error(fmt::format(
        "{}: it may use only env, params and the environment, as a sweep's members share it", value.label()));
  }
}

YamlValue SoftwareSteps::literal_path(const std::string& path, int line) {
  DocumentBuilder builder(origin_->source);
  builder.set_line(line);
  builder.add_scalar(with_plain_dollars(path), true);
  return YamlValue::root(paths_.emplace_back(std::move(builder).finish()));
}

SoftwareSteps::Found SoftwareSteps::prepared(const std::string& kind, const std::string& source,
                                             const std::string& modules, int line) {
  // Each sub-workflow has a task of its own, which finds the work done if another has come first.
  const std::string record =
      fmt::format("{}/{}-{:08x}{:08x}", kSoftwareFolder, safe_name(fs::path(source).filename().native()),
                  short_hash(source), short_hash(origin_->task_prefix));
  Found found{record + ".link", record};
  if (tasks_.contains(record)) return found;
  std::string name = "prepare-" + safe_name(fs::path(source).stem().native());
  if (const int uses = ++uses_of_names_[name]; uses > 1) name += fmt::format("-{}", uses);

  DocumentBuilder builder(origin_->source);
  const auto add = [&](std::string_view key, std::string_view value) {
    builder.add_scalar(key, false);
    builder.add_scalar(value, true);
  };
  builder.set_line(line);
  builder.open(YamlDocument::Kind::map);
  builder.add_scalar(name, true);
  builder.open(YamlDocument::Kind::map);
  const auto files = kind == "image" ? files_of_image(origin_->folder, source)
                                     : files_of_environment(origin_->folder, source);
  add("run",
      fmt::format("kind={} source={} record={} store={} knows_inputs={}\n{}", kind, shell_quote(source),
                  shell_quote(record), shell_quote((origin_->root / kSoftwareFolder).native()),
                  files.has_value(), kPrepareSoftware));
  builder.add_scalar("inputs", false);
  builder.open(YamlDocument::Kind::list);
  if (source.find(':') == std::string::npos) builder.add_scalar(with_plain_dollars(source), true);
  for (const std::string& file : files.value_or(std::vector<std::string>()))
    builder.add_scalar(with_plain_dollars(file), true);
  builder.close();
  add("outputs", record);
  add("estimate", "1m");
  if (!modules.empty()) add("modules", modules);
  builder.close();
  builder.close();
  tasks_.emplace(record, std::move(builder).finish());
  return found;
}

SoftwareSteps::Found SoftwareSteps::find_conda(const std::string& source, const std::string& modules,
                                               int line) {
  if (is_environment_file(source)) return prepared("conda", source, modules, line);
  std::error_code missing;
  const bool is_folder = source.find('/') != std::string::npos ||
                         fs::is_directory(origin_->folder / source / "conda-meta", missing);
  const fs::path folder = is_folder ? fs::path(".") / source : folder_of_named(source, *origin_);
  if (folder.empty()) return {source};
  // Each installation adds to the history. A task of the workflow may make the folder.
  return {folder, (folder / "conda-meta/history").lexically_normal()};
}

SoftwareSteps::Found SoftwareSteps::find_image(const std::string& source, const std::string& modules,
                                               int line) {
  static const std::regex kAddress("[a-z-]+:.+");
  return source.ends_with(".def") || std::regex_match(source, kAddress)
             ? prepared("image", source, modules, line)
             : Found{source, source};
}

void SoftwareSteps::apply(Step& step, MemberTemplate& members) {
  if (members.workflow) return;
  std::string modules;
  for (const YamlValue& module : members.modules)
    modules += (modules.empty() ? "" : " ") + text_of(module, step);
  if (!modules.empty()) step.env.emplace_back("WEFT_MODULES", modules);
  const std::string image = members.container ? text_of(*members.container, step) : "";
  const std::string conda = members.conda ? text_of(*members.conda, step) : "";
  if (!image.empty() && !conda.empty())
    throw FileError(
        origin_->source, step.line,
        fmt::format("task '{}' has both a container and a conda environment; give one of them as \"\"",
                    step.name));
  if (image.empty() && conda.empty()) return;
  const Found found =
      image.empty() ? find_conda(conda, modules, step.line) : find_image(image, modules, step.line);
  step.env.emplace_back(image.empty() ? "WEFT_CONDA" : "WEFT_CONTAINER", found.place);
  if (!found.input.empty()) members.inputs.push_back(literal_path(found.input, step.line));
}

std::vector<YamlEntry> SoftwareSteps::preparing_tasks() const {
  std::vector<YamlEntry> entries;
  entries.reserve(tasks_.size());
  for (const auto& [record, document] : tasks_)
    entries.push_back(YamlValue::root(document).entries().front());
  return entries;
}

}  // namespace weft::formats
