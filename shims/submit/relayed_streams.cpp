#include "shims/submit/relayed_streams.hpp"

#include <regex>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::shims {

RelayedStreams::RelayedStreams(capture::Submission& job) {
  constexpr std::size_t kChunk = 1U << 20U;
  // Every node can see the folder of weft's commands, and only the run's owner can enter it.
  const std::string tools = os::variable("WEFT_TOOLS").value_or("");
  const std::string stem =
      fmt::format("{}/.srun-{}-{}", tools.substr(0, tools.find(':')), os::host_name(), getpid());
  const auto relay = [&](int descriptor) {
    const os::Path& file =
        streams_.emplace_back(Stream{fmt::format("{}.{}", stem, descriptor), descriptor}).file;
    os::open_file(file, O_WRONLY | O_CREAT | O_TRUNC);
    // The job reads a percent sign as the start of a pattern.
    return std::regex_replace(file.native(), std::regex("%"), "%%");
  };
  if (job.output().empty() && job.errors().empty()) job.set_errors(relay(STDERR_FILENO));
  if (job.output().empty()) job.set_output(relay(STDOUT_FILENO));
  if (!job.input().empty() || std::filesystem::is_character_file("/dev/stdin")) return;
  input_ = stem + ".0";
  const os::Fd file = os::open_file(input_, O_WRONLY | O_CREAT | O_TRUNC);
  for (std::string chunk; !(chunk = os::read_up_to(STDIN_FILENO, kChunk, "the input")).empty();)
    os::write_all(file.get(), chunk, input_.native());
  job.set_input(std::regex_replace(input_.native(), std::regex("%"), "%%"));
}

RelayedStreams::~RelayedStreams() {
  os::remove_tree(input_);
  for (const Stream& stream : streams_) os::remove_tree(stream.file);
}

void RelayedStreams::print_new() {
  constexpr std::size_t kChunk = 1U << 20U;
  for (Stream& stream : streams_) {
    const os::Fd file = os::open_file(stream.file, O_RDONLY);
    lseek(file.get(), stream.printed, SEEK_SET);
    for (std::string chunk; !(chunk = os::read_up_to(file.get(), kChunk, stream.file.native())).empty();
         stream.printed += std::ssize(chunk))
      os::write_all(stream.descriptor, chunk, "the output");
  }
}

}  // namespace weft::shims
