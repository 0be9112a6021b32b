#include "runtime/wire/bootstrap.hpp"

#include <charconv>
#include <stdexcept>

#include <fmt/core.h>
#include <unistd.h>

#include "base/os/files.hpp"

namespace weft::wire {
namespace {

constexpr std::size_t kLengthDigits = 6;
constexpr std::string_view kPipeName = "the agents' standard input";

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

}  // namespace weft::wire
