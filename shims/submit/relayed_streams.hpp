#pragma once

#include <sys/types.h>

#include "base/os/files.hpp"
#include "runtime/capture/capture.pb.h"

namespace weft::shims {

/// The files through which a job that srun has submitted gets srun's input, and gives it its output.
class RelayedStreams {
 public:
  /// Names the files for the streams that the job has none for.
  explicit RelayedStreams(capture::Submission& job);
  RelayedStreams(const RelayedStreams&) = delete;
  RelayedStreams& operator=(const RelayedStreams&) = delete;
  ~RelayedStreams();

  /// Prints what the job has written since the last call.
  void print_new();

 private:
  struct Stream {
    os::Path file;
    int descriptor = 0;
    off_t printed = 0;
  };

  os::Path input_;
  std::vector<Stream> streams_;
};

}  // namespace weft::shims
