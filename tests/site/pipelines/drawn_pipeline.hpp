#pragma once

#include <string>

namespace weft::test {

/// Draws a script that chains a few jobs in the ways that people do. It prints their final states and their
/// output, with names for their ids. Each job prints which of the jobs that it waits for have ended, so the
/// order shows too.
std::string draw_pipeline(unsigned seed);

}  // namespace weft::test
