#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace weft::cli {

/// Carries the help text.
class HelpRequested : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One subcommand's arguments. It keeps CLI11, which is slow to compile, in one file.
class Flags {
 public:
  Flags(const std::string& name, const std::string& summary, std::vector<std::string> arguments);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  void required(const std::string& name, std::string& value, const std::string& help);
  /// It is a positional argument if `name` has no dashes.
  void option(const std::string& name, const std::string& value_name, std::string& value,
              const std::string& help);
  /// Declares an option that may be repeated, or if `name` has no dashes, one or more positional arguments.
  void list(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
            const std::string& help);
  /// Declares a whole number from 1 to `most`.
  void count(const std::string& name, int most, std::optional<int>& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  /// Lists the options that are declared from now on under this heading.
  void group(const std::string& heading);
  /// The option must already be declared.
  void refuse_empty(const std::string& name);
  /// Declares an option that only weft itself gives, and that the help leaves out.
  void hidden_option(const std::string& name, std::string& value);
  /// Removes all that follows `--`, and gives it unparsed.
  std::vector<std::string> take_passed_on(const std::string& help);

  /// Throws an InputError or HelpRequested.
  void parse();

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> arguments_;
};

}  // namespace weft::cli
