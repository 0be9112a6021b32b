#pragma once

#include <string_view>

// These fuzz the readers of what a run's own processes write. A fuzzer would never get past the checksums, so
// the bytes are taken as a series of messages, each after a byte that gives its length.
namespace weft::test {

void read_journal(std::string_view bytes);
/// Reads them as envelopes to a coordinator and to an agent, and as the pieces of a file transfer.
void read_messages(std::string_view bytes);

}  // namespace weft::test
