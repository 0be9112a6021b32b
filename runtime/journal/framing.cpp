#include "runtime/journal/framing.hpp"

#include <cstdint>

#include <fmt/core.h>
#include <zlib.h>

#include "weft/base/input_error.hpp"

namespace weft::journal {
namespace {

constexpr std::size_t kWord = 4;
constexpr std::size_t kFrameHead = 3 * kWord;

std::string word_of(std::uint64_t value) {
  std::string bytes;
  for (std::size_t byte = 0; byte < kWord; ++byte) bytes += static_cast<char>(value >> (8 * byte));
  return bytes;
}

std::size_t value_of(std::string_view word) {
  std::size_t value = 0;
  for (std::size_t byte = kWord; byte-- > 0;) value = (value << 8U) | static_cast<unsigned char>(word[byte]);
  return value;
}

std::string checksum(std::string_view bytes) {
  return word_of(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

void append_frame(std::string& file, std::string_view record) {
  const std::string length = word_of(record.size());
  file.append(length).append(checksum(length)).append(checksum(record)).append(record);
}

std::size_t read_frames(std::string_view file, const std::function<void(std::string_view)>& on_record,
                        std::string_view header) {
  // After a power cut, a file can end in zeros where its last writes would have gone.
  const std::size_t written = file.find_last_not_of('\0') + 1;
  if (written < header.size() && header.starts_with(file.substr(0, written))) return 0;
  if (!file.starts_with(header)) throw InputError("it is not a journal, or a newer weft wrote it");
  std::size_t offset = header.size();
  while (file.size() - offset >= kFrameHead) {
    const std::string_view frame = file.substr(offset);
    const bool length_holds = checksum(frame.substr(0, kWord)) == frame.substr(kWord, kWord);
    const std::size_t size = kFrameHead + (length_holds ? value_of(frame) : 0);
    const std::string_view record = frame.substr(kFrameHead, size - kFrameHead);
    if (!length_holds || size > frame.size() || checksum(record) != frame.substr(2 * kWord, kWord)) {
      if (offset + size > written) break;
      throw InputError(fmt::format(
          "it is damaged at byte {0}; cutting it there (truncate -s {0}) gives up all that it records later",
          offset));
    }
    on_record(record);
    offset += size;
  }
  return offset;
}

}  // namespace weft::journal
