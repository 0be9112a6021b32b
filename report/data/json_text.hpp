#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace weft::report {

using Json = nlohmann::ordered_json;

/// Names and output are the user's bytes, which JSON can hold only where they are UTF-8.
inline std::string dump(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace weft::report
