#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft {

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
  for (std::array<char, 1U << 16U> buffer; file.read(buffer.data(), buffer.size()).gcount() > 0;) {
    require_at_most_limit(bytes.append(buffer.data(), file.gcount()).size());
  }
  if (!file.eof())
    throw InputError("cannot read '" + path.native() + "': " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace weft
