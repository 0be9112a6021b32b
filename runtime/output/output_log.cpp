#include "runtime/output/output_log.hpp"

#include <fstream>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>

namespace weft {

OutputLogWriter::OutputLogWriter(os::Path path)
    : path_(std::move(path)),
      file_(os::open_file(path_, O_WRONLY | O_CREAT | O_APPEND)),
      size_(std::filesystem::file_size(path_)) {}

void OutputLogWriter::append(OutputSource source, std::string_view task_name, std::string_view bytes) try {
  if (!failure_.empty()) return;
  const std::string chunk =
      fmt::format("==> {} {} {} {}\n{}\n", source.task, source.attempt, bytes.size(), task_name, bytes);
  os::write_all(file_.get(), chunk, path_.native());
  size_ += chunk.size();
} catch (const std::system_error& failure) {
  failure_ = failure.what();
}

std::uint64_t read_output_log(const os::Path& path, OutputSource source, std::uint64_t start,
                              std::optional<std::uint64_t> end,
                              const std::function<void(std::string_view)>& on_chunk) {
  constexpr std::streamsize kLargestChunk = 1 << 24;
  os::exists_after_refresh(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) os::throw_errno("cannot open " + path.native());
  const std::uint64_t file_size = static_cast<std::streamoff>(file.seekg(0, std::ios::end).tellg());
  file.seekg(static_cast<std::streamoff>(start));
  std::string mark;
  std::string text;
  OutputSource chunk;
  std::streamsize size = 0;
  while (file >> mark >> chunk.task >> chunk.attempt >> size && std::getline(file, text)) {
    if (end && std::cmp_greater_equal(static_cast<std::streamoff>(file.tellg()), *end)) return start;
    if (mark != "==>" || size < 0 || size > kLargestChunk) break;
    const std::uint64_t next = static_cast<std::streamoff>(file.tellg()) + size + 1;
    // A chunk that is still being written is read once it is whole.
    if (next > file_size && !end) return start;
    if (chunk == source) {
      text.resize(size);
      file.read(text.data(), size);
      on_chunk(std::string_view(text).substr(0, file.gcount()));
    } else {
      file.seekg(size, std::ios::cur);
    }
    start = next;
  }
  if (!file.eof()) throw std::runtime_error(path.native() + " is damaged");
  return start;
}

}  // namespace weft
