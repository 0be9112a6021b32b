#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

/// To standard output. Throws if it cannot be written, as on a full disk.
void print_result(std::string_view text);
/// To the file, or to standard output if that is empty or `-`.
void write_result(const std::string& file, std::string_view text);
/// To standard error, as it is. A failure is ignored: a run must outlive its terminal.
void print_aside(std::string_view text);
/// One line on standard error, after "weft: ".
void say(std::string_view line);

}  // namespace weft::cli
