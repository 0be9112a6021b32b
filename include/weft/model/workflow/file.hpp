#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/graph.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/local_path.hpp"

namespace weft {

/// A file or folder that tasks read or write. Its path is relative to the workflow's folder, is absolute, or
/// starts with kLocalFolder.
struct File {
  std::string path;
  Bytes size;
  std::optional<TaskId> writer;
  /// The line that declares it as an output, or else the first that mentions it.
  int line = 0;
  /// An input's uncompressed size, divided by `size`.
  float compression = 1;
  /// Without a writer, this is an input with wildcards that match no task's output, so they must match on
  /// disk. With a writer, it is a placeholder for the outputs of a sweep's members that are not known yet.
  bool is_pattern = false;
  /// Other files have replaced it, because its writer was expanded or a later iteration of a loop has begun.
  bool is_superseded = false;
  /// It is deleted once its last reader has succeeded.
  bool is_temp = false;
  /// Its writer changes it in place. Other files may have the same path.
  bool is_updated = false;
};

/// An input as a task declares it, written like a File's path.
struct DeclaredInput {
  std::string path;
  bool is_pattern = false;

  /// Whether the file is this input, matches it, or lies in a folder that does.
  bool covers(const std::string& file) const;
  auto operator<=>(const DeclaredInput&) const = default;
};

/// Inputs or outputs that a task's commands get as a variable.
struct NamedFiles {
  std::string variable;
  std::vector<DeclaredInput> paths;
  bool is_array = false;
};

/// Gives the edge that carries a file from its writer to a reader.
inline Edge edge_for(const File& file, TaskId reader) {
  const Payload payload{1, static_cast<double>(file.size.count)};
  return {file.writer.value_or(reader), reader, payload, is_node_local(file.path) ? payload : Payload{}};
}

}  // namespace weft
