#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// An error in the user's files or flags. The message is complete and says how to mend it.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An InputError whose message already starts with `file:line:`.
class FileError : public InputError {
 public:
  using InputError::InputError;
  FileError(std::string_view file, int line, std::string_view what);
};

/// Collects a file's mistakes, so that the user sees several at once.
class Mistakes {
 public:
  /// It throws straight away once it has twenty.
  void add(const FileError& mistake);
  void throw_if_any() const;

 private:
  std::vector<std::string> messages_;
};

}  // namespace weft
