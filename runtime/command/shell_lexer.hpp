#pragma once

#include <string_view>
#include <utility>

#include "runtime/command/names.hpp"

namespace weft {

/// Splits text for bash into words and operators, and expands the words as far as that needs no process.
/// It accepts any text.
class ShellLexer {
 public:
  struct Token {
    enum class Kind : std::uint8_t { end, word, symbol, here_document };

    Kind kind = Kind::end;
    std::string text;
    /// These say whether a word has a wildcard, or braces, outside quotes.
    bool is_pattern = false;
    bool has_braces = false;
  };

  /// A `$(...)`, `<(...)` or `>(...)` within the text.
  struct InnerCommand {
    std::string text;
    bool is_in_background = false;
  };

  /// The text must outlive the lexer. `lookup` is called for each variable when its word is read.
  ShellLexer(std::string_view text, VariableLookup lookup) : rest_(text), lookup_(std::move(lookup)) {}

  Token next();
  std::vector<InnerCommand> take_inner_commands() { return std::exchange(inner_, {}); }
  /// Gives the variables that have appeared in `$((...))` since the last call.
  std::vector<std::string> take_numbers() { return std::exchange(numbers_, {}); }

 private:
  Token read_word();
  Token read_operator();
  Token read_here_document();
  void read_quoted(std::string& word, char closing);
  void expand(std::string& word);
  std::string expand_braced(std::string_view inside);
  std::string run_inner(std::string_view command);
  void look_up_names_in(std::string_view arithmetic);
  std::string_view take(std::size_t count);
  /// Consumes a bracketed part at the front of the text, and gives what is inside the brackets.
  std::string_view take_bracketed(char closing);

  std::string_view rest_;
  VariableLookup lookup_;
  std::vector<InnerCommand> inner_;
  std::vector<std::string> numbers_;
  /// The words that will end the here-documents of this line.
  std::vector<std::string> delimiters_;
  bool is_at_line_start_ = false;
};

}  // namespace weft
