#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// A mistake of the user's, in a file or a flag. The message is complete and says how to mend it.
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

/// Gathers a file's mistakes, so that one pass shows the user several.
class Mistakes {
 public:
  /// Throws at once when there are more than anyone would read.
  void add(const FileError& mistake);
  void throw_if_any() const;

 private:
  std::vector<std::string> messages_;
};

}  // namespace weft
