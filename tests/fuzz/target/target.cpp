#include <cstdint>

#include "tests/fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  weft::test::exercise_reader(WEFT_READER, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
