#include "runtime/capture/job_name.hpp"

#include <charconv>

#include <fmt/core.h>

namespace weft::capture {
namespace {

std::optional<std::uint32_t> whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<JobName> parse_job_name(std::string_view text) {
  const std::size_t mark = text.find('_');
  JobName name;
  name.set_id(whole_number(text.substr(0, mark)).value_or(0));
  if (name.id() == 0) return std::nullopt;
  if (mark == std::string_view::npos || text.substr(mark) == "_*") return name;
  const auto index = whole_number(text.substr(mark + 1));
  if (!index) return std::nullopt;
  name.set_index(*index);
  return name;
}

std::string to_text(const JobName& name) {
  return name.has_index() ? fmt::format("{}_{}", name.id(), name.index()) : std::to_string(name.id());
}

}  // namespace weft::capture
