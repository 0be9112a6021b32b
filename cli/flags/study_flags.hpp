#pragma once

#include "cli/flags/flags.hpp"
#include "weft/recipes/job.hpp"

namespace weft::cli {

/// The flags of `weft scale` that describe a study.
class StudyFlags {
 public:
  void declare(Flags& flags);
  bool has_command() const { return !job_.command.empty() || !sources_.empty() || !job_.program.empty(); }
  /// Throws an InputError for a bad value.
  client::Job job() const;

 private:
  client::Job job_;
  std::string nodes_;
  std::string cores_;
  std::string folder_;
  std::vector<std::string> inputs_;
  std::vector<std::string> sources_;
  std::optional<int> repeat_;
};

}  // namespace weft::cli
