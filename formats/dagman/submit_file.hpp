#pragma once

#include <functional>

#include "formats/dagman/queue_statement.hpp"

namespace weft::formats {

/// An HTCondor submit description.
class SubmitFile {
 public:
  /// What a node defines before the description's own lines, and after them.
  struct Context {
    Macros macros;
    Variables appended;
  };

  /// Both throw a FileError for what is not supported. The second reads the lines of an inline description,
  /// which need no `queue`.
  SubmitFile(std::string_view text, std::string source);
  SubmitFile(const std::vector<std::pair<std::string, int>>& lines, std::string source, int first_line);

  bool is_one_job(const Context& context) const;
  /// Calls `visit` with each queue line and the macros as they are there, and gives its InputError that line.
  void for_each_queue(const Context& context,
                      const std::function<void(const QueueStatement&, Macros)>& visit) const;
  /// Gives the files and patterns that its items come from.
  std::vector<Source> sources(const Context& context) const;
  /// Calls `visit` with each job's macros. `read` has what the sources held, with matches relative to
  /// `folder`.
  void for_each_job(const Context& context, std::span<const std::string> read,
                    const std::filesystem::path& folder,
                    const std::function<void(const Macros&)>& visit) const;
  /// Names the lines that may be misspelt commands. It is empty if there are none.
  const std::string& warning() const { return warning_; }

 private:
  struct Queue {
    QueueStatement statement;
    /// This many of the commands come before it.
    std::size_t commands = 0;
    int line = 0;
  };

  void read_lines(const std::vector<std::pair<std::string, int>>& lines);
  void add_command(const std::string& statement, int line);

  std::string source_;
  Variables commands_;
  std::vector<Queue> queues_;
  std::string warning_;
};

}  // namespace weft::formats
