#pragma once

#include <string_view>

// The readers of what a run's own processes write. Checksums would stop a fuzzer at the door, so the bytes
// are taken as a series of messages, each after a byte that gives its length.
namespace weft::test {

void read_journal(std::string_view bytes);
/// As envelopes to a coordinator and to an agent, and as the pieces of a parcel.
void read_messages(std::string_view bytes);

}  // namespace weft::test
