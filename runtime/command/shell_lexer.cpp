#include "runtime/command/shell_lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fnmatch.h>

#include "base/paths.hpp"
#include "base/text.hpp"

namespace weft {

namespace {

constexpr std::string_view kOperatorLetters = "|&;<>()\n";
/// An operator must come before any shorter one that it starts with.
constexpr std::array<std::string_view, 14> kLongOperators{"&>>", "<<<", "<<-", "&>", "&&", "||", "|&",
                                                          ";;",  ">>",  ">|",  ">&", "<&", "<>", "<<"};

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

std::size_t length_of_name(std::string_view text) {
  const auto ends_name = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; };
  return std::ranges::find_if(text, ends_name) - text.begin();
}

/// Removes a prefix or a suffix, as `${name%.txt}` and `${name##*/}` do.
std::string without_match(const std::string& value, std::string_view operation) {
  const bool is_suffix = operation.front() == '%';
  const bool is_longest = operation.size() > 1 && operation[1] == operation.front();
  const std::string pattern(operation.substr(is_longest ? 2 : 1));
  for (std::size_t step = 0; step <= value.size(); ++step) {
    const std::size_t length = is_longest ? value.size() - step : step;
    const std::size_t cut = is_suffix ? value.size() - length : length;
    if (fnmatch(pattern.c_str(), (is_suffix ? value.substr(cut) : value.substr(0, cut)).c_str(), 0) == 0)
      return is_suffix ? value.substr(0, cut) : value.substr(cut);
  }
  return value;
}

}  // namespace

std::string_view ShellLexer::take(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string_view ShellLexer::take_bracketed(char closing) {
  const char opening = take(1).front();
  std::size_t end = 0;
  for (int depth = 1; end < rest_.size(); ++end) {
    if (rest_[end] == closing && --depth == 0) break;
    if (rest_[end] == opening) ++depth;
    if (rest_[end] == '\\') ++end;
  }
  const std::string_view inside = take(end);
  take(1);
  return inside;
}

ShellLexer::Token ShellLexer::next() {
  if (is_at_line_start_ && !delimiters_.empty()) return read_here_document();
  while (rest_.starts_with("\\\n") || (!rest_.empty() && is_among(rest_.front(), " \t\r")))
    take(rest_.front() == '\\' ? 2 : 1);
  if (rest_.starts_with('#')) take(rest_.find('\n'));
  is_at_line_start_ = rest_.starts_with('\n');
  if (rest_.empty()) return {};
  // The 2 of `2> log` is not a word.
  if (const std::size_t digits = rest_.find_first_not_of("0123456789");
      digits != std::string_view::npos && is_among(rest_[digits], "<>"))
    take(digits);
  if (rest_.starts_with("<(") || rest_.starts_with(">(")) {
    const bool is_in_background = take(1) == ">";
    inner_.push_back({std::string(take_bracketed(')')), is_in_background});
    return {Token::Kind::word, {kUnknownText}};
  }
  if (!rest_.starts_with("(("))
    return is_among(rest_.front(), kOperatorLetters) ? read_operator() : read_word();
  look_up_names_in(take_bracketed(')'));
  return {Token::Kind::symbol, ";"};
}

ShellLexer::Token ShellLexer::read_operator() {
  const auto* const longer = std::ranges::find_if(
      kLongOperators, [&](std::string_view symbol) { return rest_.starts_with(symbol); });
  const std::string symbol(take(longer == kLongOperators.end() ? 1 : longer->size()));
  if (symbol != "<<" && symbol != "<<-") return {Token::Kind::symbol, symbol};
  take(rest_.find_first_not_of(" \t"));
  delimiters_.push_back(read_word().text);
  return {Token::Kind::word, {kUnknownText}};
}

ShellLexer::Token ShellLexer::read_here_document() {
  const char* const start = rest_.begin();
  const char* end = start;
  while (!rest_.empty()) {
    const std::string_view line = take(rest_.find('\n'));
    take(1);
    if (trimmed(line) == delimiters_.front()) break;
    end = line.end();
  }
  delimiters_.erase(delimiters_.begin());
  const std::string_view after = std::exchange(rest_, std::string_view(start, end));
  Token body{Token::Kind::here_document};
  read_quoted(body.text, '\0');
  rest_ = after;
  return body;
}

ShellLexer::Token ShellLexer::read_word() {
  Token word{Token::Kind::word};
  while (!rest_.empty() && !is_among(rest_.front(), " \t\r") && !is_among(rest_.front(), kOperatorLetters)) {
    const char letter = rest_.front();
    if (letter == '$' || letter == '`') {
      expand(word.text);
      continue;
    }
    take(1);
    if (letter == '\\') {
      if (const std::string_view escaped = take(1); escaped != "\n") word.text += escaped;
    } else if (letter == '\'') {
      word.text += take(rest_.find('\''));
      take(1);
    } else if (letter == '"') {
      read_quoted(word.text, '"');
    } else if (letter == '~' && word.text.empty() && rest_.starts_with('/')) {
      word.text = lookup_("HOME").value_or("");
    } else {
      word.is_pattern |=
          letter == '*' || letter == '?' || (letter == ']' && word.text.find('[') < word.text.size() - 1);
      word.has_braces |= letter == '{';
      word.text += letter;
    }
  }
  return word;
}

void ShellLexer::read_quoted(std::string& word, char closing) {
  while (!rest_.empty() && rest_.front() != closing) {
    if (is_among(rest_.front(), "$`")) {
      expand(word);
      continue;
    }
    if (rest_.size() > 1 && rest_.front() == '\\' && is_among(rest_[1], "$`\"\\")) take(1);
    word += take(1);
  }
  take(1);
}

void ShellLexer::expand(std::string& word) {
  // A script that doubles a variable on each line must not take all memory.
  constexpr std::size_t kLongestWord = 1U << 18U;
  if (rest_.starts_with('`')) {
    word += run_inner(take_bracketed('`'));
    return;
  }
  take(1);
  if (rest_.starts_with("((")) {
    look_up_names_in(take_bracketed(')'));
    word += kUnknownText;
  } else if (rest_.starts_with('(')) {
    word += run_inner(take_bracketed(')'));
  } else if (rest_.starts_with('{')) {
    word += expand_braced(take_bracketed('}'));
  } else if (const std::size_t length = length_of_name(rest_); length > 0) {
    word += lookup_(std::string(take(is_among(rest_.front(), "0123456789") ? 1 : length))).value_or("");
  } else if (!rest_.empty() && is_among(rest_.front(), "@*#?$!-")) {
    take(1);
    word += kUnknownText;
  } else if (!rest_.starts_with('\'')) {
    word += '$';
  }
  if (word.size() > kLongestWord) word = kUnknownText;
}

std::string ShellLexer::expand_braced(std::string_view inside) {
  const bool is_indirect = inside.starts_with('#') || inside.starts_with('!');
  inside.remove_prefix(is_indirect ? 1 : 0);
  const std::string name(inside.substr(0, length_of_name(inside)));
  const std::string_view operation = inside.substr(name.size());
  const std::optional<std::string> value = name.empty() ? std::string{kUnknownText} : lookup_(name);
  const bool is_plain = operation.find_first_of("$`\"'") == std::string_view::npos;
  if (!is_plain) inner_.push_back({": " + std::string(operation)});
  if (is_indirect) return {kUnknownText};
  if (operation.empty()) return value.value_or("");
  const std::string_view choice = operation.substr(operation.starts_with(':') ? 1 : 0);
  if (!choice.empty() && is_among(choice.front(), "-=?")) {
    if (value && !value->empty()) return *value;
    return is_plain ? std::string(choice.substr(1)) : std::string{kUnknownText};
  }
  constexpr std::size_t kLongestPath = 4096;
  const bool trims =
      is_plain && is_among(operation.front(), "%#") && value.value_or("").size() <= kLongestPath;
  return trims ? without_match(value.value_or(""), operation) : std::string{kUnknownText};
}

std::string ShellLexer::run_inner(std::string_view command) {
  inner_.push_back({std::string(command)});
  const auto has = [&](std::string_view part) { return command.find(part) != std::string_view::npos; };
  // These are the usual ways for a script to find its own folder.
  if (has("dirname") && (has("$0") || has("${0}") || has("BASH_SOURCE")))
    return std::string(parent_of(lookup_("0").value_or("")));
  return command == "pwd" ? lookup_("PWD").value_or("") : std::string{kUnknownText};
}

void ShellLexer::look_up_names_in(std::string_view arithmetic) {
  while (!arithmetic.empty()) {
    const std::size_t length = length_of_name(arithmetic);
    if (length > 0 && !is_among(arithmetic.front(), "0123456789"))
      lookup_(numbers_.emplace_back(arithmetic.substr(0, length)));
    arithmetic.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

}  // namespace weft
