#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/dagman/macros.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// The `queue` line of a submit file. Any mistake throws an InputError.
class QueueStatement {
 public:
  /// `text` follows the word queue. A list in brackets may have several lines.
  explicit QueueStatement(std::string_view text);

  bool has_items() const { return kind_ != Kind::count; }
  /// How many jobs each item gives.
  int count(const Macros& macros) const;
  /// Gives the file or the patterns that the items come from, relative to the node's folder.
  std::vector<Source> sources(const Macros& macros) const;
  /// Gives each item's variables. `read` has what the sources held, with matches relative to `folder`.
  std::vector<Variables> items(const Macros& macros, std::span<const std::string> read,
                               const std::filesystem::path& folder) const;

 private:
  enum class Kind : std::uint8_t { count, in, from, matching };

  void read_head(const std::vector<std::string>& words);
  void read_list(std::string_view text);
  std::vector<std::string> rows(const Macros& macros, std::span<const std::string> read,
                                const std::filesystem::path& folder) const;
  bool is_in_slice(std::ptrdiff_t index, std::ptrdiff_t size) const;

  Kind kind_ = Kind::count;
  std::string count_;
  std::vector<std::string> variables_;
  /// The first, the end and the step of a slice, as typed.
  std::array<std::string, 3> slice_;
  std::string list_;
  bool is_in_brackets_ = false;
  /// If it is set, only folders match, or only files.
  std::optional<bool> wants_folders_;
};

}  // namespace weft::formats
