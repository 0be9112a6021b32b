#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

// All of these but `print_bytes` escape control characters, so that a user's text cannot command a terminal.

/// Writes to standard output. Throws if that fails, as on a full disk, but not if its reader has gone.
void print_bytes(std::string_view bytes);
void print_result(std::string_view text);
/// Writes to the file, or to standard output if that is empty or `-`.
void write_result(const std::string& file, std::string_view text);
/// Writes to standard error. A failure is ignored: a run must outlive its terminal.
void print_to_stderr(std::string_view text);
/// Does the same, and may first clear the terminal's current line.
void print_progress(std::string_view text, bool replaces_line);
/// Writes one line to standard error, after "weft: ".
void say(std::string_view line);

}  // namespace weft::cli
