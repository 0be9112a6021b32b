#include "formats/sheets/delimited.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <csv.h>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// Collects libcsv's cells into rows, and counts the lines, which libcsv does not.
class RowReader {
 public:
  explicit RowReader(char delimiter) : delimiter_(delimiter) {
    constexpr std::size_t kBufferStep = 1U << 16U;
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, kBufferStep);
    // Spaces are part of a value, so libcsv must not trim them.
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  std::vector<DelimitedRow> read(std::string_view text, const std::string& source) && {
    for (text.remove_prefix(feed(text)); !text.empty(); text.remove_prefix(feed(text)))
      mend_misplaced_quote(text);
    if (csv_fini(&parser_, on_cell, on_row_end, this) != 0)
      throw FileError(source, line_, "a quote opens a cell here, and none closes it");
    return std::move(rows_);
  }

 private:
  /// Returns how much of the text libcsv took before it met a misplaced quote.
  std::size_t feed(std::string_view text) {
    const std::size_t taken = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row_end, this);
    if (taken < text.size() && csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    return taken;
  }

  /// People type `a, "b"`, `5" disk` and `"big" one`. libcsv's lenient mode would keep the last cell open
  /// over the rows that follow. So it runs in strict mode, and the rest of a cell that it refuses is taken as
  /// typed.
  void mend_misplaced_quote(std::string_view& text) {
    std::string start;
    const auto keep = [](void* bytes, std::size_t size, void* kept) {
      static_cast<std::string*>(kept)->assign(static_cast<const char*>(bytes), size);
    };
    csv_fini(&parser_, keep, nullptr, &start);
    if (text.starts_with('"') && start.find_first_not_of(' ') == std::string::npos) return;
    const std::array ends{delimiter_, '\r', '\n'};
    const std::string_view rest = text.substr(0, text.find_first_of({ends.data(), ends.size()}));
    text.remove_prefix(rest.size());
    // libcsv gets an empty cell in place of this one.
    feed("\"\"");
    mended_cell_ = start.append(rest);
  }

  static void on_cell(void* bytes, std::size_t size, void* reader) {
    RowReader& self = *static_cast<RowReader*>(reader);
    const std::string& cell = self.row_.cells.emplace_back(
        std::exchange(self.mended_cell_, {}).append(static_cast<const char*>(bytes), size));
    self.line_ += static_cast<int>(std::ranges::count(cell, '\n'));
  }

  static void on_row_end(int terminator, void* reader) {
    RowReader& self = *static_cast<RowReader*>(reader);
    const bool follows_return = std::exchange(self.last_terminator_, terminator) == '\r';
    if (follows_return && terminator == '\n' && self.row_.cells.empty()) return;
    DelimitedRow row = std::move(self.row_);
    row.width = row.cells.size();
    while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
    self.row_ = {.line = ++self.line_, .follows_blank_row = row.cells.empty()};
    self.row_.cells.reserve(row.cells.size());
    if (!row.cells.empty()) self.rows_.push_back(std::move(row));
  }

  csv_parser parser_{};
  char delimiter_;
  int line_ = 1;
  int last_terminator_ = 0;
  std::string mended_cell_;
  DelimitedRow row_{.line = 1};
  std::vector<DelimitedRow> rows_;
};

}  // namespace

std::vector<DelimitedRow> split_rows(std::string_view text, char delimiter, const std::string& source) {
  return RowReader(delimiter).read(text, source);
}

}  // namespace weft::formats
