#include "formats/syntax/input_text.hpp"

#include <algorithm>
#include <memory>

#include <iconv.h>

#include "weft/base/input_error.hpp"

namespace weft::formats {

InputText::InputText(std::string_view bytes, const std::string& source) : text_(bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    converted_.resize(bytes.size() * 3 / 2);
    char* input = const_cast<char*>(bytes.data());
    char* output = converted_.data();
    std::size_t unread = bytes.size();
    std::size_t room = converted_.size();
    iconv(converter.get(), &input, &unread, &output, &room);
    text_ = {converted_.data(), output};
    if (unread > 0) {
      throw FileError(source, static_cast<int>(std::ranges::count(text_, '\n')) + 1,
                      "not valid UTF-16; save the file as UTF-8 text");
    }
  }
  constexpr std::string_view kMark = "\uFEFF";
  if (text_.starts_with(kMark)) text_.remove_prefix(kMark.size());
}

}  // namespace weft::formats
