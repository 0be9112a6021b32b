#pragma once

#include <memory>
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
  /// A positional argument if `name` has no dashes.
  void option(const std::string& name, const std::string& value_name, std::string& value,
              const std::string& help);
  /// An option that may be repeated, or if `name` has no dashes, one or more positional arguments.
  void list(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
            const std::string& help);
  /// From 1 to `most`.
  void count(const std::string& name, int most, int& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  /// For an option that is declared.
  void refuse_empty(const std::string& name);
  /// For weft's own use.
  void hidden_option(const std::string& name, std::string& value);
  /// All that follows `--`, untouched.
  std::vector<std::string> take_passed_on(const std::string& help);

  /// Throws an InputError or HelpRequested.
  void parse();

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> arguments_;
};

}  // namespace weft::cli
