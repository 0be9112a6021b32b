#pragma once

#include "base/os/files.hpp"

namespace weft::shims {

inline void print(std::string_view text) { os::write_all(1, text, "the output"); }
inline void print_error(const std::string& line) { os::write_all(2, line + '\n', "the output"); }

}  // namespace weft::shims
