#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/syntax/yaml_document.hpp"

namespace weft::formats {

/// Makes a document from a parser's events, within the limits on nesting and aliases.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(std::string source) : document_{.source = std::move(source)} {}

  /// Sets the line of the events that follow.
  void set_line(int line) { line_ = line; }
  bool is_at_top() const { return open_.empty(); }
  [[noreturn]] void fail(std::string_view what) const;

  void add_scalar(std::string_view text, bool quoted, std::string_view anchor = {});
  void mark_last_as_cut() { document_.items.back().is_cut = true; }
  /// Returns false if no anchor has that name.
  bool add_alias(std::string_view name);
  void open(YamlDocument::Kind kind, std::string_view anchor = {});
  void close();
  YamlDocument finish() &&;

 private:
  /// A finished value, with how large and deep it is once its aliases are expanded.
  struct Built {
    std::uint32_t item = 0;
    std::size_t size = 1;
    std::size_t depth = 0;
  };
  struct OpenCollection {
    Built built;
    std::string anchor;
    std::size_t first_child = 0;
  };

  void require_depth(std::size_t depth) const;
  std::uint32_t add_item(YamlDocument::Item item);
  void attach(const Built& value, std::string_view anchor);

  YamlDocument document_;
  std::vector<OpenCollection> open_;
  std::vector<std::uint32_t> open_children_;
  std::unordered_map<std::string, Built> anchors_;
  std::size_t aliased_ = 0;
  int line_ = 1;
};

}  // namespace weft::formats
