#include "runtime/command/shell_names.hpp"

#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <span>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "runtime/command/argument_uses.hpp"
#include "runtime/command/program_names.hpp"
#include "runtime/command/shell_lexer.hpp"

namespace weft {

namespace {

using Token = ShellLexer::Token;
using Use = NamedPath::Use;

/// Gives the name in `name=value`, or an empty string if the word is not an assignment.
std::string assigned_name(const std::string& word) {
  const std::size_t end =
      word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
  return end != std::string::npos && word[end] == '=' ? word.substr(0, end) : "";
}

/// Turns `{a,b}.txt` into `a.txt b.txt`, as bash does, but stops at a limit.
std::vector<std::string> expand_braces(const std::string& word) {
  constexpr std::size_t kMost = 256;
  std::vector<std::string> done;
  for (std::vector<std::string> open{word}; !open.empty() && done.size() < kMost;) {
    const std::string text = std::move(open.back());
    open.pop_back();
    const std::size_t end = text.find('}');
    const std::size_t start = text.rfind('{', end);
    if (end == std::string::npos || start == std::string::npos) {
      done.push_back(text);
      continue;
    }
    for (const std::string& choice : split(text.substr(start + 1, end - start - 1), ','))
      open.push_back(text.substr(0, start) + choice + text.substr(end + 1));
  }
  return done;
}

/// Writes the values of a `for` variable as `{a,b}`, so that `expand_braces` later gives each.
std::string choices_among(std::span<const Token> values) {
  constexpr std::size_t kMost = 32;
  const auto is_plain = [](const Token& value) {
    return !value.is_pattern &&
           value.text.find_first_of(std::string("{}, \n") + kUnknownText) == std::string::npos;
  };
  if (values.empty() || values.size() > kMost || !std::ranges::all_of(values, is_plain))
    return {kUnknownText};
  std::string choices;
  for (const Token& value : values) choices += (choices.empty() ? "{" : ",") + value.text;
  return choices + "}";
}

/// Follows a script's commands in order, as if each ran once.
class ShellReader {
 public:
  explicit ShellReader(const VariableLookup& lookup) : lookup_(&lookup) {}

  Names read(std::string_view text) {
    // Each level of `$(...)` is read again, so deep nesting would take quadratic time.
    constexpr std::size_t kMostPasses = 8;
    std::size_t allowed = (text.size() + 1024) * kMostPasses;
    for (unread_.push_back({std::string(text)}); !unread_.empty() && unread_.front().text.size() < allowed;
         unread_.pop_front()) {
      allowed -= unread_.front().text.size();
      const std::size_t first = names_.paths.size();
      read_commands(unread_.front().text);
      if (unread_.front().is_in_background) put_in_background(first);
    }
    return std::move(names_);
  }

 private:
  std::optional<std::string> value_of(const std::string& name) {
    if (const auto own = assigned_.find(name); own != assigned_.end()) return own->second;
    if (name != "0" && std::isdigit(static_cast<unsigned char>(name.front())) != 0)
      return std::string{kUnknownText};
    if (name != "0" && std::ranges::count(names_.variables, name) == 0) names_.variables.push_back(name);
    return (*lookup_)(name);
  }

  void read_commands(const std::string& text) {
    ShellLexer lexer(text, [this](const std::string& name) { return value_of(name); });
    list_starts_ = {names_.paths.size()};
    std::vector<Token> words;
    std::string redirection;
    for (bool has_more = true; has_more;) {
      Token token = lexer.next();
      has_more = token.kind != Token::Kind::end;
      if (token.kind == Token::Kind::here_document) {
        add_program_text(token.text);
      } else if (token.kind == Token::Kind::word) {
        redirection.empty() ? words.push_back(std::move(token))
                            : add_redirection(std::exchange(redirection, {}), token);
      } else if (token.text.find_first_of("<>") != std::string::npos) {
        redirection = token.text;
      } else {
        add_command(std::exchange(words, {}));
        end_command(token.text);
      }
    }
    std::ranges::move(lexer.take_inner_commands(), std::back_inserter(unread_));
    std::ranges::move(lexer.take_numbers(), std::back_inserter(names_.numbers));
  }

  void put_in_background(std::size_t first) {
    for (NamedPath& path : std::span(names_.paths).subspan(first)) path.is_in_background = true;
  }

  void end_command(const std::string& symbol) {
    if (symbol == "&") put_in_background(list_starts_.back());
    if (symbol == "(") list_starts_.push_back(names_.paths.size());
    if (symbol == ")" && list_starts_.size() > 1) list_starts_.pop_back();
    if (symbol == "&" || symbol == ";" || symbol == "\n") list_starts_.back() = names_.paths.size();
  }

  void add_redirection(const std::string& symbol, const Token& target) {
    if (symbol == "<") return add(target, Use::read);
    if (symbol.ends_with(">>")) return add(target, Use::appended);
    if (symbol.ends_with('>') || symbol == ">|") add(target, Use::written);
  }

  /// Handles any keywords and assignments at the start of a command, and gives the remaining words.
  std::span<const Token> read_prefix(std::span<const Token> words) {
    for (; !words.empty(); words = words.subspan(1)) {
      const std::string& word = words.front().text;
      if (is_one_of(word, " { if while until for case ")) list_starts_.push_back(names_.paths.size());
      if (is_one_of(word, " } fi done esac ") && list_starts_.size() > 1) list_starts_.pop_back();
      if (const std::string name = assigned_name(word); !name.empty()) {
        assigned_[name] = word.substr(name.size() + 1);
        add({.text = assigned_[name]}, Use::unknown);
      } else if (!is_one_of(word,
                            " { } if then elif else fi while until do done esac ! time exec command export "
                            "local declare readonly ")) {
        break;
      }
    }
    return words;
  }

  void add_command(const std::vector<Token>& all) {
    const std::span<const Token> words = read_prefix(all);
    if (words.empty()) return;
    const std::string& program = words.front().text;
    if (program == "for" && words.size() > 1)
      assigned_[words[1].text] = choices_among(words.subspan(std::min<std::size_t>(words.size(), 3)));
    for (const Token& name : words.subspan(1)) {
      if (program == "read") assigned_[name.text] = kUnknownText;
      if (program == "printenv" && !name.text.empty()) value_of(name.text);
    }
    std::vector<std::string_view> texts;
    for (const Token& word : words) texts.emplace_back(word.text);
    const std::vector<ArgumentUse> uses = uses_of_arguments(texts);
    for (std::size_t index = 0; index < words.size(); ++index) add_argument(words[index], uses[index]);
    for (NamedPath& path : program == "wait" ? std::span(names_.paths) : std::span<NamedPath>())
      path.is_in_background = false;
    if (program == "cd" && words.size() > 1) folders_.push_back(words.back().text);
  }

  void add_argument(const Token& word, ArgumentUse argument) {
    if (argument.kind == ArgumentUse::Kind::shell_text) return unread_.push_back({word.text});
    if (argument.kind == ArgumentUse::Kind::python_module) {
      for (const std::string& file : files_of_python_module(word.text + ".__main__"))
        add({.text = file}, Use::run);
      return;
    }
    if (argument.kind == ArgumentUse::Kind::text && !word.is_pattern) return;
    if (!word.text.starts_with('-')) add(word, argument.use);
    if (argument.use != Use::unknown && argument.use != Use::read) return;
    // A path may be part of a word, as in `--config=run.toml`, `@arguments.txt` or a program in quotes.
    if (const std::size_t mark = word.text.find_last_of("=@"); mark != std::string::npos)
      add({.text = word.text.substr(mark + 1)}, argument.use);
    if (word.text.find_first_of(" \n(,:") != std::string::npos) add_program_text(word.text);
  }

  void add_program_text(const std::string& text) {
    Names inner = names_in_program(text);
    for (NamedPath& path : inner.paths) add({.text = std::move(path.path)}, path.use);
    for (const std::string& name : inner.variables) value_of(name);
  }

  /// Looks for the program in the folders that the script has added to its PATH.
  void add_from_added_path(const std::string& program) {
    const std::vector<std::string> inherited = split((*lookup_)("PATH").value_or(""), ':');
    for (const std::string& folder : split(assigned_.at("PATH"), ':')) {
      if (std::ranges::count(inherited, folder) == 0)
        names_.paths.push_back({path_in(folder, program), Use::run});
    }
  }

  void add(const Token& word, Use use) {
    constexpr std::size_t kLongestPath = 4096;
    if (word.text.empty() || word.text.size() > kLongestPath) return;
    const bool has_choices = std::ranges::any_of(assigned_, [&](const auto& variable) {
      return variable.second.starts_with('{') && word.text.find(variable.second) != std::string::npos;
    });
    if (use == Use::program && assigned_.contains("PATH")) add_from_added_path(word.text);
    for (const std::string& text :
         word.has_braces || has_choices ? expand_braces(word.text) : std::vector{word.text}) {
      const bool is_elsewhere = !folders_.empty() && !text.starts_with('/') && use != Use::program;
      if (is_elsewhere) names_.paths.push_back({path_in(folders_.back(), text), use, word.is_pattern});
      // The `cd` may have been undone since, or have been a subshell's.
      if (is_elsewhere && (names_.paths.back().is_changed() || word.is_pattern)) continue;
      names_.paths.push_back({text, is_elsewhere && use != Use::run ? Use::unknown : use, word.is_pattern});
    }
  }

  const VariableLookup* lookup_;
  Names names_;
  std::deque<ShellLexer::InnerCommand> unread_;
  std::map<std::string, std::string> assigned_;
  /// The folders that the script has entered with `cd`.
  std::vector<std::string> folders_;
  /// For each open bracket or keyword, the index of the first path that an `&` would put in the background.
  std::vector<std::size_t> list_starts_;
};

}  // namespace

Names names_in_shell(std::string_view text, const VariableLookup& lookup) {
  return ShellReader(lookup).read(text);
}

}  // namespace weft
