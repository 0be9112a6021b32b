#include "formats/dagman/dag_statements.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/syntax/words.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

void take_keyword(DagStatement& statement) {
  std::vector<std::string>& words = statement.words;
  const auto take = [&] {
    std::string word = std::move(words.front());
    words.erase(words.begin());
    return word;
  };
  statement.keyword = in_lower_case(take());
  while (statement.keyword == "script" && words.size() > 3 &&
         (in_lower_case(words[0]) == "defer" || in_lower_case(words[0]) == "debug")) {
    for (int count = 0; count < 3; ++count) statement.script_options.push_back(take());
  }
  if (!words.empty() && (statement.keyword == "script" || statement.keyword == "subdag"))
    statement.keyword += " " + in_lower_case(take());
}

/// Gives the text that ends the description which this line opens, or nothing if it opens none.
std::string end_of_block(const DagStatement& statement) {
  if (statement.words.size() != 2 || statement.keyword == "vars" || statement.keyword.starts_with("script"))
    return {};
  const std::string& opening = statement.words[1];
  if (opening.starts_with("@=")) return "@" + opening.substr(2);
  return opening == "{" ? "}" : "";
}

}  // namespace

std::vector<DagStatement> read_statements(std::string_view text, const std::string& source) {
  std::vector<DagStatement> statements;
  std::string end;
  for (auto& [typed, line] : statements_in(text)) try {
      if (!end.empty() && typed.substr(0, typed.find_first_of(" \t")) != end) {
        statements.back().block.emplace_back(std::move(typed), line);
        continue;
      }
      std::vector<std::string> words = quoted_words(typed, "\"");
      if (!end.empty()) {
        // Options such as DIR follow the end of the description.
        statements.back().words.insert(statements.back().words.end(), words.begin() + 1, words.end());
        end.clear();
      } else if (!words.empty()) {
        DagStatement& statement =
            statements.emplace_back(DagStatement{.words = std::move(words), .source = &source, .line = line});
        take_keyword(statement);
        end = end_of_block(statement);
        if (!end.empty()) statement.words[1] = "{";
      }
    } catch (const InputError& mistake) {
      throw FileError(source, line, mistake.what());
    }
  if (!end.empty())
    throw FileError(source, statements.back().line,
                    "this submit description has no line with " + end + " to end it");
  return statements;
}

}  // namespace weft::formats
