#include "weft/base/input_error.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace weft {

FileError::FileError(std::string_view file, int line, std::string_view what)
    : InputError(fmt::format("{}:{}: {}", file, line, what)) {}

void Mistakes::add(const FileError& mistake) {
  constexpr std::size_t kMostShown = 20;
  if (std::ranges::find(messages_, mistake.what()) == messages_.end()) messages_.emplace_back(mistake.what());
  if (messages_.size() == kMostShown) throw_if_any();
}

void Mistakes::throw_if_any() const {
  if (!messages_.empty()) throw FileError(fmt::format("{}", fmt::join(messages_, "\n")));
}

}  // namespace weft
