#include "formats/syntax/input_text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include <iconv.h>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft {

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

std::string read_input(const std::filesystem::path& path) {
  const auto require_at_most_limit = [&](std::size_t size) {
    if (size <= limits::kFileBytes) return;
    throw InputError(path.native() + " is larger than the limit of " + to_text(Bytes{limits::kFileBytes}));
  };
  std::string bytes;
  // A pipe has no size, and is refused once it has given too much.
  std::error_code no_size;
  if (const std::size_t size = std::filesystem::file_size(path, no_size); !no_size) {
    require_at_most_limit(size);
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 1U << 16U> piece; file.read(piece.data(), piece.size()).gcount() > 0;) {
    require_at_most_limit(bytes.append(piece.data(), file.gcount()).size());
  }
  if (!file.eof())
    throw InputError("cannot read '" + path.native() + "': " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace weft
