#include "runtime/wire/bootstrap.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include <fmt/core.h>
#include <unistd.h>

#include "base/os/files.hpp"

namespace weft::wire {
namespace {

constexpr std::size_t kLengthDigits = 6;
constexpr std::string_view kPipeName = "the agents' standard input";
constexpr std::string_view kFailureMark = "weft agent failed\t";

}  // namespace

void write_bootstrap(int descriptor, const Bootstrap& bootstrap) {
  const std::string bytes = bootstrap.SerializeAsString();
  os::write_all(descriptor, fmt::format("{:0{}}{}", bytes.size(), kLengthDigits, bytes), kPipeName);
}

Bootstrap read_bootstrap(int descriptor) {
  const std::string digits = os::read_up_to(descriptor, kLengthDigits, kPipeName);
  std::size_t length = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), length);
  Bootstrap bootstrap;
  if (length == 0 || !bootstrap.ParseFromString(os::read_up_to(descriptor, length, kPipeName))) {
    throw std::runtime_error("no instructions came on standard input; agents are started by weft itself");
  }
  return bootstrap;
}

void send_shutdown(os::Fd pipe) {
  // This fails only if the agents are gone already.
  [[maybe_unused]] const ssize_t written = write(pipe.get(), ".", 1);
}

bool reads_shutdown(int descriptor) {
  char byte = 0;
  return read(descriptor, &byte, 1) == 1;
}

void write_agent_failure(int descriptor, const AgentFailure& failure) {
  std::string line = fmt::format("{}{}\t{}", kFailureMark, failure.node, failure.why);
  std::ranges::replace(line, '\n', ' ');
  line += '\n';
  // This fails only if the coordinator is gone.
  [[maybe_unused]] const ssize_t written = write(descriptor, line.data(), line.size());
}

std::optional<AgentFailure> parse_agent_failure(std::string_view line) {
  // srun may put a label first.
  const std::size_t mark = line.find(kFailureMark);
  if (mark == std::string_view::npos) return std::nullopt;
  line.remove_prefix(mark + kFailureMark.size());
  const std::size_t tab = line.find('\t');
  if (tab == std::string_view::npos) return std::nullopt;
  return AgentFailure{std::string(line.substr(0, tab)), std::string(line.substr(tab + 1))};
}

}  // namespace weft::wire
