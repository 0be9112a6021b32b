#pragma once

#include "base/os/files.hpp"

namespace weft::app {

/// Whether the name ends as those of gzip and zstd files do.
bool has_compressed_name(const std::string& path);

/// Estimates the file's uncompressed size over its stored size, from its start. It is 1 if the file cannot be
/// read, or is not compressed as its name says.
double compression_of(const os::Path& file);

}  // namespace weft::app
