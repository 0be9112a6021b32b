#include "formats/syntax/words.hpp"

#include "weft/base/input_error.hpp"

namespace weft::formats {

std::vector<std::pair<std::string, int>> statements_in(std::string_view text) {
  std::vector<std::pair<std::string, int>> statements;
  bool continues = false;
  for_each_line(text, [&](std::string_view line, int number) {
    if (line.starts_with('#') || (line.empty() && !continues)) return true;
    if (!continues) statements.emplace_back("", number);
    continues = line.ends_with('\\');
    statements.back().first += continues ? line.substr(0, line.size() - 1) : line;
    return true;
  });
  return statements;
}

std::vector<std::string> quoted_words(std::string_view line, std::string_view quotes) {
  const auto is_quote = [&](char letter) { return quotes.find(letter) != std::string_view::npos; };
  std::vector<std::string> words;
  bool is_in_word = false;
  char open = 0;
  for (std::size_t next = 0; next < line.size(); ++next) {
    const char letter = line[next];
    if (open == 0 && (letter == ' ' || letter == '\t')) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word && letter == '#') break;
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (letter == '\\' && next + 1 < line.size() && (is_quote(line[next + 1]) || line[next + 1] == '\\')) {
      words.back() += line[++next];
    } else if (open != 0 && letter == open) {
      open = 0;
    } else if (open == 0 && is_quote(letter)) {
      open = letter;
    } else {
      words.back() += letter;
    }
  }
  if (open != 0) throw InputError(std::string("a ") + open + " is not closed");
  return words;
}

}  // namespace weft::formats
