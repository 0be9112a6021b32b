#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::formats {

/// The part of a Graphviz graph that weft reads, in the file's order.
struct DotGraph {
  struct Vertex {
    std::string name;
    std::string size;
    int line = 0;
  };
  struct Arrow {
    std::size_t tail = 0;
    std::size_t head = 0;
    std::string size;
    int line = 0;
  };

  /// Throws a FileError that names `source`.
  static DotGraph parse(std::string_view text, const std::string& source);

  std::vector<Vertex> vertices;
  std::vector<Arrow> arrows;
};

}  // namespace weft::formats
