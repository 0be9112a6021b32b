#pragma once

#include <span>

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"
#include "slurm/syntax/known_options.hpp"

namespace weft::shims {

/// A command's arguments, read with getopt as Slurm reads them.
class Options {
 public:
  using Spec = sbatch::KnownOption;

  /// Throws an InputError that names an option that is not among `known`. If `ends_at_word`, all from the
  /// first word that is no option on are words.
  Options(std::span<const Spec> known, os::Arguments arguments, bool ends_at_word = false);

  bool has(std::string_view name) const { return find(name).has_value(); }
  /// Gives the value from the last time that the option was given.
  std::optional<std::string> find(std::string_view name) const;
  /// Gives the items of all its values, which have commas between them.
  std::vector<std::string> list(std::string_view name) const;
  /// Gives all options but these as `--name=value`.
  os::Arguments all_but(std::initializer_list<std::string_view> names) const;

  const std::vector<sbatch::CommandLine::Option>& given() const { return given_; }
  const os::Arguments& words() const { return words_; }

 private:
  std::vector<sbatch::CommandLine::Option> given_;
  os::Arguments words_;
};

std::string flag_for(const std::string& name, const std::string& value);

}  // namespace weft::shims
