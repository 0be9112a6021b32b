#pragma once

#include <string>
#include <vector>

#include <pugixml.hpp>

#include "weft/base/input_error.hpp"

namespace weft::formats {

/// A parsed XML file that knows its elements' lines.
class XmlDocument {
 public:
  /// Throws a FileError if the text is not XML.
  XmlDocument(std::string_view text, std::string source);

  pugi::xml_node root() const { return document_.document_element(); }
  int line_of(pugi::xml_node element) const { return line_at(element.offset_debug()); }
  FileError error(pugi::xml_node element, std::string_view what) const {
    return {source_, line_of(element), what};
  }
  /// Returns the first of these attributes that the element has, and throws if it has neither.
  std::string_view required(pugi::xml_node element, const char* name, const char* other_name = "") const;

 private:
  int line_at(std::ptrdiff_t offset) const;

  std::string source_;
  std::vector<std::uint32_t> line_ends_;
  pugi::xml_document document_;
};

/// Returns the element's name without its namespace prefix.
std::string_view tag_of(pugi::xml_node element);

}  // namespace weft::formats
