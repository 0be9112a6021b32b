#pragma once

#include <functional>
#include <string>
#include <string_view>

// A journal file is the header line, then frames: a record's length, the CRC-32 of that length and the
// CRC-32 of the record, four bytes each with the low byte first, and then the record.
namespace weft::journal {

inline constexpr std::string_view kHeader = "weft journal 1\n";

void append_frame(std::string& file, std::string_view record);

/// Calls `on_record` with each whole record. A file that is cut short is fine, as a crash or a live writer
/// leaves one; any other damage throws an InputError. Returns the length of the part that is whole.
std::size_t read_frames(std::string_view file, const std::function<void(std::string_view)>& on_record,
                        std::string_view header = kHeader);

}  // namespace weft::journal
