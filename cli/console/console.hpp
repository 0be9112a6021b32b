#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

/// Writes to standard output. Throws if that fails, as on a full disk.
void print_result(std::string_view text);
/// Writes to the file, or to standard output if that is empty or `-`.
void write_result(const std::string& file, std::string_view text);
/// Writes to standard error. A failure is ignored: a run must outlive its terminal.
void print_to_stderr(std::string_view text);
/// Writes one line to standard error, after "weft: ".
void say(std::string_view line);

}  // namespace weft::cli
