#pragma once

#include "shims/query/job_row.hpp"

namespace weft::shims {

/// The columns of sacct.
class AccountFormat {
 public:
  /// Throws an InputError for a column that weft does not have.
  explicit AccountFormat(const Options& options);

  std::string heading() const;
  /// `is_step` gives the line of the job's batch step.
  std::string line_for(const JobRow& row, bool is_step) const;

 private:
  struct Field;
  struct Column {
    const Field* field = nullptr;
    /// It is negative for a column whose text is on the left.
    int width = 0;
  };

  static const Field& find(const std::string& name);
  std::string line(const std::function<std::string(const Column&)>& cell_of) const;

  std::vector<Column> columns_;
  /// It is empty unless the output is to be parsed.
  std::string delimiter_;
  bool ends_with_delimiter_;
};

}  // namespace weft::shims
