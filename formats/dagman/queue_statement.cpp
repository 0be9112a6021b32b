#include "formats/dagman/queue_statement.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/syntax/words.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

namespace {

constexpr std::string_view kSeparators = " \t,\n";

/// Removes a word and the separator after it from the front of the text.
std::string take_word(std::string_view& text, std::string_view ends = kSeparators) {
  const std::string word(text.substr(0, text.find_first_of(ends)));
  text = trimmed(text.substr(word.size()));
  if (text.starts_with(',')) text = trimmed(text.substr(1));
  return word;
}

std::vector<std::string> words_in(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return kSeparators.find(letter) != std::string_view::npos; }, ' ');
  return split(text, ' ');
}

std::ptrdiff_t parse_bound(const std::string& text, std::ptrdiff_t size, std::ptrdiff_t if_absent) {
  if (text.empty()) return if_absent;
  const int distance =
      parse_count(text.starts_with('-') ? text.substr(1) : text, 0, std::numeric_limits<int>::max());
  return text.starts_with('-') ? std::max<std::ptrdiff_t>(size - distance, 0) : distance;
}

}  // namespace

QueueStatement::QueueStatement(std::string_view text) {
  std::vector<std::string> head;
  for (text = trimmed(text); !text.empty() && !text.starts_with('#') && kind_ == Kind::count;) {
    const bool is_macro = text.starts_with('$');
    std::string word = take_word(text, is_macro ? " \t" : " \t,([");
    if (word.empty())
      throw InputError("write queue [count] [variables] in, from or matching, and then the items");
    const std::string lower = in_lower_case(word);
    if (lower == "in") kind_ = Kind::in;
    if (lower == "from") kind_ = Kind::from;
    if (lower == "matching") kind_ = Kind::matching;
    if (kind_ == Kind::count) head.push_back(std::move(word));
  }
  read_head(head);
  if (has_items()) read_list(text);
}

void QueueStatement::read_head(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (&word == words.data() && !is_variable_name(word)) {
      count_ = word;
    } else if (has_items() && is_variable_name(word)) {
      variables_.push_back(word);
    } else {
      throw InputError(fmt::format(
          "'{}' is not supported here; the count of queue must be a number or a macro", one_line(word)));
    }
  }
  if (variables_.empty()) variables_.emplace_back("Item");
}

void QueueStatement::read_list(std::string_view text) {
  std::string_view rest = text;
  if (const std::string word = in_lower_case(take_word(rest));
      kind_ == Kind::matching && (word == "files" || word == "dirs")) {
    wants_folders_ = word == "dirs";
    text = rest;
  }
  const std::size_t close = text.find(']');
  if (text.starts_with('[') && close != std::string_view::npos && text.find(':') < close) {
    std::size_t field = 0;
    for (const char letter : text.substr(1, close - 1)) {
      if (letter != ':' && letter != ' ') slice_.at(field) += letter;
      if (letter == ':' && ++field == slice_.size()) throw InputError("write a slice as [first:end:step]");
    }
    text = trimmed(text.substr(close + 1));
  }
  is_in_brackets_ = text.starts_with('(');
  if (is_in_brackets_ && text.rfind(')') == std::string_view::npos) throw InputError("a ( is not closed");
  list_ = is_in_brackets_ ? text.substr(1, text.rfind(')') - 1) : text;
  if (kind_ == Kind::from && !is_in_brackets_ && list_.ends_with('|'))
    throw InputError("queue from a command is not supported; let a PRE script write the items to a file");
}

int QueueStatement::count(const Macros& macros) const {
  return count_.empty() ? 1 : parse_count(macros.expand(count_), 1, limits::kTasks);
}

std::vector<Source> QueueStatement::sources(const Macros& macros) const {
  if (kind_ == Kind::from && !is_in_brackets_) return {{Source::Kind::table, macros.expand(list_)}};
  std::vector<Source> patterns;
  for (std::string& pattern : words_in(kind_ == Kind::matching ? macros.expand(list_) : ""))
    patterns.push_back({Source::Kind::glob, std::move(pattern)});
  return patterns;
}

std::vector<std::string> QueueStatement::rows(const Macros& macros, std::span<const std::string> read,
                                              const std::filesystem::path& folder) const {
  if (kind_ == Kind::in) return words_in(macros.expand(list_));
  std::vector<std::string> all;
  if (kind_ == Kind::from) {
    const InputText text(is_in_brackets_ ? list_ : read.front(), list_);
    for_each_line(text.view(), [&](std::string_view line, int) {
      if (!line.empty() && !line.starts_with('#')) all.emplace_back(line);
      return true;
    });
    return all;
  }
  for (const std::string& matches : read) std::ranges::move(split(matches, '\0'), std::back_inserter(all));
  std::erase_if(all, [&](const std::string& path) {
    std::error_code gone;
    return wants_folders_ && std::filesystem::is_directory(folder / path, gone) != *wants_folders_;
  });
  return all;
}

bool QueueStatement::is_in_slice(std::ptrdiff_t index, std::ptrdiff_t size) const {
  const std::ptrdiff_t first = parse_bound(slice_[0], size, 0);
  const int step = slice_[2].empty() ? 1 : parse_count(slice_[2], 1, std::numeric_limits<int>::max());
  return index >= first && index < parse_bound(slice_[1], size, size) && (index - first) % step == 0;
}

std::vector<Variables> QueueStatement::items(const Macros& macros, std::span<const std::string> read,
                                             const std::filesystem::path& folder) const {
  if (!has_items()) return {{{"ItemIndex", "0"}}};
  const std::vector<std::string> all = rows(macros, read, folder);
  std::vector<Variables> items;
  for (std::ptrdiff_t index = 0; index < std::ssize(all); ++index) {
    if (!is_in_slice(index, std::ssize(all))) continue;
    Variables& item =
        items.emplace_back(Variables{{"ItemIndex", std::to_string(index)}, {"Row", std::to_string(index)}});
    std::string_view rest = all[index];
    // The last variable takes the rest of the row.
    for (const std::string& variable : variables_)
      item.emplace_back(variable, &variable == &variables_.back() ? std::string(rest) : take_word(rest));
  }
  return items;
}

}  // namespace weft::formats
