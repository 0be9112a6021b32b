#include "formats/software/recipe_files.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/syntax/yaml_value.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::formats {

namespace {

using RecipeFiles = std::vector<std::string>;

constexpr std::string_view kLocalImageKinds = " localimage docker-archive oci-archive oci ";

std::optional<std::string> recipe_text(const std::filesystem::path& path) try {
  return read_input(path);
} catch (const InputError&) {
  return std::nullopt;
}

/// Gives the first word without its quotes, and leaves the rest in `line`.
std::string take_first_word(std::string_view& line) {
  line = trimmed(line);
  const bool is_quoted = line.starts_with('"') || line.starts_with('\'');
  const std::size_t end =
      std::min(is_quoted ? line.find(line.front(), 1) : line.find_first_of(" \t"), line.size());
  const std::size_t start = is_quoted ? 1 : 0;
  std::string word(line.substr(start, end - start));
  line = trimmed(line.substr(std::min(end + 1, line.size())));
  return word;
}

/// Collects the paths in a definition file, one line at a time.
class DefinitionReader {
 public:
  void read(std::string_view line) {
    line = trimmed(line);
    if (line.empty() || line.starts_with('#')) return;
    if (line.starts_with('%')) return start_section(line);
    const std::size_t colon = line.find(':');
    const std::string key = colon == std::string_view::npos ? "" : in_lower_case(line.substr(0, colon));
    std::string_view value = line.substr(colon + 1);
    if (key == "bootstrap") {
      section_.clear();
      has_local_base_ = is_one_of(take_first_word(value), kLocalImageKinds);
    } else if (section_.empty() && key == "from" && has_local_base_) {
      const std::string base = take_first_word(value = without_inner_spaces(value));
      paths_.push_back(base.substr(0, base.find(':')));
    } else if (section_ == "%files" || section_ == "%appfiles") {
      paths_.push_back(take_first_word(line = without_inner_spaces(line)));
    } else if (const std::size_t equals = line.find('='); section_ == "%arguments") {
      value = line.substr(equals + 1);
      arguments_["{{" + std::string(trimmed(line.substr(0, equals))) + "}}"] = take_first_word(value);
    }
  }

  RecipeFiles finish(const std::filesystem::path& folder) && {
    for (std::string& path : paths_) {
      for (const auto& [name, value] : arguments_) {
        for (std::size_t at = path.find(name); at != std::string::npos;
             at = path.find(name, at + value.size()))
          path.replace(at, name.size(), value);
      }
    }
    // %setup runs first, and may make the files that are copied.
    std::erase_if(paths_, [&](const std::string& path) {
      std::error_code missing;
      return path.empty() ||
             (has_setup_ && !has_wildcards(path) && !std::filesystem::exists(folder / path, missing));
    });
    return std::move(paths_);
  }

 private:
  void start_section(std::string_view line) {
    section_ = in_lower_case(take_first_word(line));
    has_setup_ |= section_ == "%setup";
    // These files come from an earlier stage of the build.
    if (section_ == "%files" && line.starts_with("from")) section_ += " from";
  }

  /// Makes `{{ name }}` one word. Its value may be given further down.
  std::string_view without_inner_spaces(std::string_view text) {
    static const std::regex kArgument(R"(\{\{\s*(\w+)\s*\}\})");
    return line_ = std::regex_replace(std::string(text), kArgument, "{{$1}}");
  }

  std::string section_;
  std::string line_;
  bool has_local_base_ = false;
  bool has_setup_ = false;
  std::map<std::string, std::string> arguments_;
  RecipeFiles paths_;
};

/// What one of pip's requirements takes from the disk.
struct LocalRequirement {
  std::string path;
  bool lists_more = false;
};

/// An editable package is left out, as the environment only points to it.
LocalRequirement local_requirement_in(std::string_view line) {
  std::string word = take_first_word(line);
  bool lists_more = false;
  for (const std::string_view option : {"--requirement", "--constraint", "-r", "-c"}) {
    if (lists_more || !word.starts_with(option)) continue;
    lists_more = true;
    word.erase(0, option.size() + (word[option.size()] == '=' ? 1 : 0));
    if (word.empty()) word = take_first_word(line);
  }
  if (!lists_more && line.starts_with('@')) word = take_first_word(line = line.substr(1));
  const bool is_file_address = word.starts_with("file:");
  if (is_file_address) word.erase(0, word.starts_with("file://") ? 7 : 5);
  const bool is_local = lists_more || is_file_address || word.starts_with('.') || word.starts_with('/') ||
                        word.ends_with(".whl") || word.ends_with(".tar.gz");
  if (!is_local || word.starts_with('#') || word.starts_with('-') ||
      word.find_first_of(":$") != std::string::npos)
    return {};
  return {lists_more ? word : word.substr(0, word.find_first_of("[#;")), lists_more};
}

/// The tool that makes the environment reports any mistake in the file.
std::vector<std::string> pip_requirements_in(const std::string& text, const std::string& source) try {
  std::vector<std::string> lines;
  const YamlDocument document = parse_yaml(text, source);
  for (const auto& [key, dependencies] : YamlValue::root(document).entries()) {
    for (const YamlValue& item :
         key.text() == "dependencies" ? dependencies.items() : std::vector<YamlValue>()) {
      for (const YamlValue& line :
           item.is_map() ? item.entries().at(0).value.items() : std::vector<YamlValue>())
        lines.emplace_back(line.text());
    }
  }
  return lines;
} catch (const std::exception&) {
  return {};
}

}  // namespace

std::optional<RecipeFiles> files_of_image(const std::filesystem::path& folder, const std::string& source) {
  if (!source.ends_with(".def")) {
    const std::vector<std::string> parts = split(source, ':');
    if (parts.size() < 2 || !is_one_of(parts.front(), kLocalImageKinds)) return RecipeFiles();
    return RecipeFiles{parts[1].substr(parts[1].starts_with("//") ? 2 : 0)};
  }
  const std::optional<std::string> text = recipe_text(folder / source);
  if (!text) return std::nullopt;
  DefinitionReader reader;
  for (const std::string& line : split(*text, '\n')) reader.read(line);
  return std::move(reader).finish(folder);
}

std::optional<RecipeFiles> files_of_environment(const std::filesystem::path& folder,
                                                const std::string& source) {
  if (!source.ends_with(".yml") && !source.ends_with(".yaml")) return RecipeFiles();
  RecipeFiles files;
  std::vector<std::filesystem::path> lists{source};
  for (std::size_t next = 0; next < lists.size(); ++next) {
    const std::optional<std::string> text = recipe_text(folder / lists[next]);
    if (!text && next == 0) return std::nullopt;
    for (const std::string& line :
         next == 0 ? pip_requirements_in(text.value_or(""), source) : split(text.value_or(""), '\n')) {
      const auto [name, lists_more] = local_requirement_in(line);
      // pip finds a list from the list that names it, and a package from the environment file.
      const std::string path = (lists[lists_more ? next : 0].parent_path() / name).lexically_normal();
      if (name.empty() || std::ranges::count(files, path) > 0) continue;
      files.push_back(path);
      if (lists_more) lists.emplace_back(path);
    }
  }
  return files;
}

}  // namespace weft::formats
