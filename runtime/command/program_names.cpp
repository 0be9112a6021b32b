#include "runtime/command/program_names.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace weft {

namespace {

struct Word {
  std::string_view text;
  bool is_quoted = false;
};

std::vector<Word> words_in(std::string_view line) {
  const auto is_path_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 0x80 || letter == kUnknownText ||
           std::string_view("_./+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::vector<Word> words;
  for (const char* next = line.begin();
       (next = std::find_if(next, line.end(), is_path_letter)) != line.end();) {
    const char* const start = std::exchange(next, std::find_if_not(next, line.end(), is_path_letter));
    const bool follows_quote = start != line.begin() && (start[-1] == '"' || start[-1] == '\'');
    const char* const closing_quote = follows_quote ? std::find(next, line.end(), start[-1]) : line.end();
    words.push_back({{start, next}, closing_quote == next && closing_quote != line.end()});
    // A file's name may have spaces.
    if (closing_quote != line.end() && closing_quote != next) words.push_back({{start, closing_quote}});
  }
  return words;
}

/// Handles `import a, b.c` and `from a import b`, where `b` may be a module too.
void add_python_imports(std::span<const Word> words, Names& names) {
  const auto import = std::ranges::find(words, "import", &Word::text);
  if (import == words.end()) return;
  const bool has_package = import - words.begin() >= 2 && import[-2].text == "from";
  const std::string package(has_package ? import[-1].text : "");
  std::vector<std::string> modules{package};
  for (const Word& word : std::span(import + 1, words.end()))
    modules.push_back(package + (package.empty() || package.ends_with('.') ? "" : ".") +
                      std::string(word.text));
  for (const std::string& module : modules) {
    for (std::string& file : files_of_python_module(module))
      names.paths.push_back({std::move(file), NamedPath::Use::run});
  }
}

/// Handles Perl's `use A::B`.
void add_perl_module(std::span<const Word> words, Names& names) {
  if (words.empty() || (words.front().text != "use" && words.front().text != "require")) return;
  std::string module;
  for (const Word& word : words.subspan(1)) {
    module.append(module.empty() ? "" : "/").append(word.text);
    for (const char* folder : {"", "lib/"})
      names.paths.push_back({folder + module + ".pm", NamedPath::Use::run});
  }
}

void add_variables(std::string_view line, std::span<const Word> words, Names& names) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (!has("environ") && !has("getenv") && !has("ENV") && !has("process.env")) return;
  constexpr std::string_view kNodeJsPrefix = "process.env.";
  for (const Word& word : words) {
    const std::string_view name =
        word.text.substr(word.text.starts_with(kNodeJsPrefix) ? kNodeJsPrefix.size() : 0);
    const bool is_capitals =
        name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
    if ((is_capitals || word.is_quoted) && name.find_first_of("./+- ") == std::string_view::npos)
      names.variables.emplace_back(name);
  }
}

void add_line(std::string_view line, std::string_view extension, Names& names) {
  const std::vector<Word> words = words_in(line);
  // JavaScript and Ruby leave the extension out of what they load, and MATLAB finds a function by its name.
  const bool loads =
      line.find("require") != std::string_view::npos || line.find("import") != std::string_view::npos;
  for (const Word& word : words) {
    if (word.is_quoted || word.text.find_first_of("./") != std::string_view::npos)
      names.paths.push_back({std::string(word.text)});
    if (extension == ".m" || (loads && word.is_quoted && !extension.empty()))
      names.paths.push_back({std::string(word.text).append(extension), NamedPath::Use::run});
  }
  add_python_imports(words, names);
  add_perl_module(words, names);
  add_variables(line, words, names);
}

}  // namespace

std::vector<std::string> files_of_python_module(std::string_view module) {
  const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
  std::string path;
  for (std::size_t level = 1; level < dots; ++level) path += "../";
  std::vector<std::string> files;
  for (const std::string& part : split(module.substr(dots), '.')) {
    path += part;
    files.insert(files.end(), {path + ".py", path + "/__init__.py"});
    path += '/';
  }
  return files;
}

Names names_in_program(std::string_view text, std::string_view extension) {
  Names names;
  std::string statement;
  for (const std::string& line : split(text, '\n')) {
    const std::string_view code = trimmed(line);
    if (code.starts_with('#') || code.starts_with("//") || code.starts_with('%')) continue;
    statement.append(code).append(" ");
    // Python's lists of imports may go on over several lines.
    const bool is_open = statement.find('(') != std::string::npos && code.find(')') == std::string_view::npos;
    if (statement.starts_with("from ") && (is_open || code.ends_with('\\'))) continue;
    for (const std::string& part : split(std::exchange(statement, {}), ';')) add_line(part, extension, names);
  }
  return names;
}

}  // namespace weft
