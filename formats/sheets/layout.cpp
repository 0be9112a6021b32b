#include "formats/sheets/layout.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/sheets/sample_rows.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

std::ptrdiff_t count_mentions(const DelimitedRow& row, const Mentions& mentioned) {
  return std::ranges::count_if(
      row.cells, [&](const std::string& cell) { return mentioned.contains(variable_for(cell)); });
}

bool is_remark(const DelimitedRow& row) { return is_comment(row) || is_fence(row); }

/// The rows under a line such as `[Data]`.
struct SheetSection {
  std::string name;
  std::size_t first = 0;
  std::size_t end = 0;
  std::ptrdiff_t mentions = 0;

  /// A sequencer reads its samples from these, and other sections repeat some of their columns.
  int rank() const {
    const std::string lower = in_lower_case(name);
    return (lower.ends_with("data") ? 1 : 0) + (lower == "data" || lower == "bclconvert_data" ? 1 : 0);
  }
};

std::vector<SheetSection> sections_in(const std::vector<DelimitedRow>& rows, const Mentions& mentioned) {
  std::vector<SheetSection> sections;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::string_view cell = trimmed(rows[index].cells.front());
    const bool is_title = rows[index].cells.size() == 1 && cell.size() > 2 && cell.starts_with('[') &&
                          cell.ends_with(']') && cell.find_first_of(",;\t") == std::string_view::npos;
    // Below a header, this is a value in brackets.
    if (is_title && sections.empty() && index > 0 && count_mentions(rows.front(), mentioned) > 0 &&
        rows.front().width == 1)
      break;
    if (is_title) sections.push_back({std::string(cell.substr(1, cell.size() - 2)), index + 1});
    if (sections.empty()) continue;
    SheetSection& last = sections.back();
    last.end = index + 1;
    const bool may_be_header =
        !is_title && (index == last.first || rows[index - 1].cells.front().starts_with('#'));
    if (may_be_header) last.mentions = std::max(last.mentions, count_mentions(rows[index], mentioned));
  }
  std::erase_if(sections, [](const SheetSection& section) {
    return section.first == section.end && section.rank() == 0;
  });
  return sections;
}

}  // namespace

std::string variable_for(std::string_view heading) {
  std::string name;
  bool is_apart = false;
  for (const unsigned char letter : heading) {
    const bool is_kept = std::isalnum(letter) != 0 || letter == '_';
    if (is_kept && (name.empty() ? std::isdigit(letter) != 0 : is_apart)) name += '_';
    if (is_kept) name += static_cast<char>(letter);
    is_apart = !is_kept;
  }
  return name;
}

Layout::Layout(std::string_view text, char delimiter, const std::string& source, const Mentions& mentioned,
               const std::string& section)
    : rows_(split_rows(text, delimiter, source)) {
  if (rows_.empty()) throw FileError(source, 1, "the table is empty; it needs a row of column names");
  keep_one_section(source, mentioned, section);
  find_header(mentioned);
}

void Layout::keep_one_section(const std::string& source, const Mentions& mentioned,
                              const std::string& wanted) {
  const std::vector<SheetSection> sections = sections_in(rows_, mentioned);
  const auto merit = [&](const SheetSection& section) {
    const bool is_wanted =
        in_lower_case(section.name) == in_lower_case(wanted) || "[" + section.name + "]" == wanted;
    return std::tuple(is_wanted, section.mentions, section.rank());
  };
  const auto best = std::ranges::max_element(sections, {}, merit);
  std::vector<std::string_view> names;
  std::vector<std::string_view> equals;
  for (const SheetSection& section : sections) {
    names.emplace_back(section.name);
    if (merit(section) == merit(*best)) equals.emplace_back(section.name);
  }
  if (!wanted.empty() && (sections.empty() || !std::get<0>(merit(*best)))) {
    section_mistake_ = FileError(source, 1,
                                 fmt::format("the sheet has no section [{}]{}", wanted,
                                             names.empty() ? "" : suggestion_or_choices(wanted, names)))
                           .what();
  } else if (equals.size() > 1) {
    section_mistake_ =
        FileError(source, rows_[best->first - 1].line,
                  fmt::format("the samples may be in [{}]; name one, as in table: {{file: {}, section: {}}}",
                              fmt::join(equals, "] or ["), source, equals.front()))
            .what();
  }
  if (sections.empty()) return;
  if (best->first == best->end) {
    section_mistake_ = FileError(source, rows_[best->first - 1].line, "this section has no rows").what();
    return;
  }
  // The columns may also stand above the first section.
  const auto above = std::span(rows_).first(sections.front().first - 1);
  const bool is_above = wanted.empty() && std::ranges::any_of(above, [&](const DelimitedRow& row) {
                          return count_mentions(row, mentioned) > best->mentions;
                        });
  if (is_above)
    section_mistake_ =
        FileError(source, rows_[above.size()].line,
                  "a section starts here, below the header; remove this line or all from here on")
            .what();
  rows_.resize(is_above ? above.size() : best->end);
  if (!is_above) rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(best->first));
}

void Layout::find_header(const Mentions& mentioned) {
  constexpr std::size_t kMostRowsAboveHeader = 100;
  const auto top = std::span(rows_).first(std::min(rows_.size(), kMostRowsAboveHeader));
  const auto mentions_in = [&](const DelimitedRow& row) {
    const auto count = count_mentions(row, mentioned);
    // A value may be spelt like a variable, so one name is not enough in the midst of a block of rows.
    const bool starts_block = &row == rows_.data() || row.follows_blank_row ||
                              (&row)[-1].cells.size() < row.cells.size() || is_remark((&row)[-1]) ||
                              (&row == &rows_[1] && row.width == 1);
    return count > (starts_block ? 0 : 1) ? std::pair(count, row.cells.size())
                                          : std::pair(std::ptrdiff_t{0}, std::size_t{0});
  };
  // A comment is the header only if no other row fits as well.
  const auto best = std::ranges::max_element(top, {}, [&](const DelimitedRow& row) {
    return std::pair(mentions_in(row).first,
                     mentions_in(row).first > 0 && !is_remark(row) ? row.cells.size() : 0);
  });
  mentions_ = mentions_in(*best).first;
  header_ = mentions_ > 0 ? best - top.begin() : header_by_shape();
}

/// The header is the first row that is as wide as most are. In a single column, a row with a blank row under
/// it is a title.
std::size_t Layout::header_by_shape() const {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const DelimitedRow& row : rows_) ++counts[row.cells.size()];
  if (counts.size() > 1) counts.erase(1);
  const std::size_t usual =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  const auto first = std::ranges::find_if_not(rows_, is_remark);
  if (usual == 1 && first != rows_.begin() && first != rows_.end()) return first - rows_.begin();
  if (usual == 1)
    return rows_.size() > 2 && rows_[1].follows_blank_row && !rows_[2].follows_blank_row ? 1 : 0;
  return std::ranges::find_if(rows_, [&](const DelimitedRow& row) { return row.cells.size() >= usual; }) -
         rows_.begin();
}

Layout::Score Layout::score() const {
  const auto alike =
      std::ranges::count(std::span(rows_).subspan(header_), header().width, &DelimitedRow::width);
  const bool is_unsplit =
      header().width == 1 && header().cells.front().find_first_of(",;\t") != std::string::npos;
  return {mentions_, !is_unsplit, header().cells.size() > 1 ? alike : 0, alike, header().cells.size()};
}

Layout Layout::best_of(std::string_view text, const std::string& source, const Mentions& mentioned,
                       const std::string& section) {
  constexpr std::string_view kHint = "sep=";
  // Excel names the delimiter like this. What is left of that line counts as a blank row.
  const bool has_hint = text.starts_with(kHint) && text.size() > kHint.size();
  if (has_hint) text.remove_prefix(kHint.size());
  Layout best(text, has_hint ? text.front() : '\t', source, mentioned, section);
  for (const char delimiter : {';', ','}) {
    if (has_hint || text.find(delimiter) == std::string_view::npos) continue;
    if (Layout other(text, delimiter, source, mentioned, section); other.score() > best.score())
      best = std::move(other);
  }
  if (!best.section_mistake_.empty()) throw FileError(best.section_mistake_);
  return best;
}

}  // namespace weft::formats
