#include "formats/syntax/document_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

void DocumentBuilder::fail(std::string_view what) const { throw FileError(document_.source, line_, what); }

void DocumentBuilder::require_depth(std::size_t depth) const {
  if (open_.size() + depth > limits::kNesting) {
    fail(fmt::format("nested deeper than the limit of {} levels", limits::kNesting));
  }
}

std::uint32_t DocumentBuilder::add_item(YamlDocument::Item item) {
  if (open_.empty() && !document_.items.empty()) fail("a second YAML document starts here; a file holds one");
  if (document_.items.size() == limits::kValues)
    fail(fmt::format("past the limit of {} values", limits::kValues));
  item.line = line_;
  document_.items.push_back(item);
  return static_cast<std::uint32_t>(document_.items.size() - 1);
}

void DocumentBuilder::attach(const Built& value, std::string_view anchor) {
  if (!anchor.empty()) anchors_[std::string(anchor)] = value;
  if (open_.empty()) return;
  Built& parent = open_.back().built;
  parent.size += value.size;
  parent.depth = std::max(parent.depth, value.depth + 1);
  open_children_.push_back(value.item);
}

void DocumentBuilder::add_scalar(std::string_view text, bool quoted, std::string_view anchor) {
  const std::uint32_t item = add_item({.quoted = quoted,
                                       .first = static_cast<std::uint32_t>(document_.text.size()),
                                       .count = static_cast<std::uint32_t>(text.size())});
  document_.text += text;
  constexpr std::size_t kBytesPerValue = 16;
  attach({.item = item, .size = 1 + (text.size() / kBytesPerValue)}, anchor);
}

bool DocumentBuilder::add_alias(std::string_view name) {
  const auto anchor = anchors_.find(std::string(name));
  if (anchor == anchors_.end()) return false;
  require_depth(anchor->second.depth);
  aliased_ += anchor->second.size;
  if (aliased_ > limits::kValues)
    fail(fmt::format("aliases expand past the limit of {} values", limits::kValues));
  attach(anchor->second, "");
  return true;
}

void DocumentBuilder::open(YamlDocument::Kind kind, std::string_view anchor) {
  require_depth(1);
  open_.push_back({{.item = add_item({.kind = kind})}, std::string(anchor), open_children_.size()});
}

void DocumentBuilder::close() {
  const OpenCollection closed = std::move(open_.back());
  open_.pop_back();
  YamlDocument::Item& item = document_.items[closed.built.item];
  item.first = static_cast<std::uint32_t>(document_.children.size());
  item.count = static_cast<std::uint32_t>(open_children_.size() - closed.first_child);
  document_.children.insert(document_.children.end(), open_children_.end() - item.count,
                            open_children_.end());
  open_children_.resize(closed.first_child);
  attach(closed.built, closed.anchor);
}

YamlDocument DocumentBuilder::finish() && {
  if (document_.items.empty()) document_.items.emplace_back();
  return std::move(document_);
}

}  // namespace weft::formats
