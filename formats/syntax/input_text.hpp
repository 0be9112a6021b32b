#pragma once

#include <string>
#include <string_view>

namespace weft::formats {

/// A file's text as UTF-8, less any byte-order mark. The bytes must outlive it.
class InputText {
 public:
  /// Throws a FileError if the mark says UTF-16 and the rest is not.
  InputText(std::string_view bytes, const std::string& source);
  InputText(const InputText&) = delete;
  InputText& operator=(const InputText&) = delete;
  ~InputText() = default;

  std::string_view view() const { return text_; }

 private:
  std::string converted_;
  std::string_view text_;
};

}  // namespace weft::formats
