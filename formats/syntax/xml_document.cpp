#include "formats/syntax/xml_document.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft::formats {

XmlDocument::XmlDocument(std::string_view text, std::string source) : source_(std::move(source)) {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
    line_ends_.push_back(static_cast<std::uint32_t>(end));
  }
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (result.status != pugi::status_ok) {
    throw FileError(source_, line_at(result.offset), fmt::format("not valid XML: {}", result.description()));
  }
}

int XmlDocument::line_at(std::ptrdiff_t offset) const {
  return static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1;
}

std::string_view XmlDocument::required(pugi::xml_node element, const char* name,
                                       const char* other_name) const {
  const std::string_view value = element.attribute(name).as_string(element.attribute(other_name).value());
  if (value.empty()) throw error(element, fmt::format("<{}> needs {}=", element.name(), name));
  return value;
}

std::string_view tag_of(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

}  // namespace weft::formats
