#include "app/learning/compression.hpp"

#include <algorithm>
#include <fstream>
#include <memory>
#include <vector>

#include <zlib.h>
#include <zstd.h>

namespace weft::app {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{512} << 10U;

bool has_gzip_name(const std::string& name) {
  return name.ends_with(".gz") || name.ends_with(".bgz") || name.ends_with(".tgz");
}

bool has_zstd_name(const std::string& name) { return name.ends_with(".zst") || name.ends_with(".tzst"); }

double compression_of_gzip(const os::Path& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  std::vector<char> sample(kSampleBytes);
  const int written = file ? gzread(file.get(), sample.data(), kSampleBytes) : 0;
  return written > 0 ? written / static_cast<double>(gzoffset(file.get())) : 1;
}

double compression_of_zstd(const os::Path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream(ZSTD_createDStream(),
                                                                          ZSTD_freeDStream);
  std::vector<char> block(ZSTD_DStreamInSize());
  std::vector<char> sample(ZSTD_DStreamOutSize());
  std::size_t read = 0;
  std::size_t written = 0;
  // zstd asks for one block at a time, so all that was read has been decompressed.
  for (std::size_t wanted = 1; written < kSampleBytes && read < kSampleBytes;) {
    file.read(block.data(), static_cast<std::streamsize>(std::clamp<std::size_t>(wanted, 1, block.size())));
    ZSTD_inBuffer in{block.data(), static_cast<std::size_t>(file.gcount()), 0};
    if (in.size == 0) break;
    read += in.size;
    while (in.pos < in.size) {
      ZSTD_outBuffer out{sample.data(), sample.size(), 0};
      wanted = ZSTD_decompressStream(stream.get(), &out, &in);
      if (ZSTD_isError(wanted) != 0) return 1;
      written += out.pos;
    }
  }
  return written > 0 ? static_cast<double>(written) / static_cast<double>(read) : 1;
}

}  // namespace

bool has_compressed_name(const std::string& path) { return has_gzip_name(path) || has_zstd_name(path); }

double compression_of(const os::Path& file) {
  return has_gzip_name(file.native()) ? compression_of_gzip(file) : compression_of_zstd(file);
}

}  // namespace weft::app
