#pragma once

#include "shims/query/job_row.hpp"

namespace weft::shims {

/// The columns of squeue.
class QueueFormat {
 public:
  /// These read the values of --format and of --Format, and throw an InputError for a column that weft does
  /// not have.
  static QueueFormat with_letters(const std::string& format);
  static QueueFormat with_names(const std::string& format);

  std::string heading() const;
  std::string line_for(const JobRow& row) const;

 private:
  struct Field;
  struct Column {
    /// It is null for text before the first column.
    const Field* field = nullptr;
    std::size_t width = 0;
    bool is_right = false;
    std::string suffix;
  };

  static const Field& find(char letter, const std::string& name);
  std::string line(const JobRow* row) const;

  std::vector<Column> columns_;
};

}  // namespace weft::shims
