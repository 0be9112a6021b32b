#pragma once

#include <memory>
#include <set>

#include "runtime/capture/capture_log.hpp"
#include "runtime/command/names.hpp"

namespace weft::capture {

/// The files that a job mentions: in its text, arguments and own variables, and in the scripts that it runs.
/// All paths are absolute.
class JobMentions {
 public:
  using Words = std::unordered_set<std::uint64_t>;
  /// Many jobs run one script, so they share the words of each file.
  using WordsOfFiles = std::map<std::string, std::shared_ptr<const Words>>;

  struct Path {
    bool covers(const std::string& file) const;

    /// The part before any wildcard. It is empty if the path may be in any folder.
    std::string start;
    /// This is empty, or a pattern for the rest.
    std::string rest;
    NamedPath::Use use = NamedPath::Use::unknown;
    /// Otherwise the pattern is a guess, as for text that only the running job knew.
    bool is_known = true;
  };

  JobMentions(const CaptureLog& log, const CapturedJobs::Group& group, const std::string& workflow_folder,
              WordsOfFiles& shared);

  const std::string& folder() const { return folder_; }
  const std::vector<Path>& paths() const { return paths_; }
  /// The job's own file, and the scripts that it leads to.
  const std::set<std::string>& scripts() const { return scripts_; }
  /// For a pipeline's script, these are the ones that it runs itself, and does not only submit.
  const std::set<std::string>& run_directly() const { return run_directly_; }
  /// It has each run of letters and digits that the text has.
  bool has_words(std::string_view text) const;
  /// It names the file, or has a pattern that matches it.
  bool names(const std::string& file) const;
  /// It may mean the file: by a path that fits, by its folder, or by its stem, as `x` may mean `data/x.txt`.
  bool may_mean(const std::string& file) const;
  /// The file may be one that it writes, or one that its output goes to.
  bool may_write(const std::string& file) const;

 private:
  void add_words_of(const std::string& file, WordsOfFiles& shared);

  std::string folder_;
  std::vector<Path> paths_;
  std::vector<Path> streams_;
  std::set<std::string> scripts_;
  std::set<std::string> run_directly_;
  std::vector<std::shared_ptr<const Words>> words_;
};

}  // namespace weft::capture
