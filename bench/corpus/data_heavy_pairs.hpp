#pragma once

#include "bench/corpus/public_pairs.hpp"

namespace weft::bench {

/// Puts each public workflow on three platforms with slow links. It keeps the pairs on which transferring all
/// files would take at least a tenth as long as running all tasks.
std::vector<PublicPair> read_data_heavy_pairs(const std::filesystem::path& corpus);

}  // namespace weft::bench
