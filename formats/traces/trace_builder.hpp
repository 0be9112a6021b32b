#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/syntax/name_index.hpp"
#include "formats/traces/file_flow.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A workflow as other tools describe it: tasks with run times, the files they use, and edges. Readers add
/// these in any order. Each method throws a FileError for a mistake or a limit.
class TraceBuilder {
 public:
  struct TaskFacts {
    std::string_view name;
    int line = 0;
    /// What it runs, if the file says.
    std::string_view program;
    /// Its run time at speed 1.
    std::optional<double> seconds;
    std::optional<double> cores;
    std::optional<double> memory_bytes;
  };

  explicit TraceBuilder(std::string source);

  FileError error(int line, std::string_view what) const { return {workflow_.source, line, what}; }
  /// Reads any finite number, with or without a sign. `label` names it in the message.
  double number(std::string_view text, std::string_view label, int line) const;

  void add_task(const TaskFacts& task);
  void add_edge(std::string_view parent, std::string_view child, int line);
  void add_input(std::string_view task, std::string_view file, double bytes, int line);
  void add_output(std::string_view task, std::string_view file, double bytes, int line);

  /// An edge carries the files that its parent writes and its child reads, at the parent's size. A file with
  /// one writer also makes an edge to each reader. Files that pass between tasks are node-local.
  Workflow finish() &&;

 private:
  /// Numbers for names, in the order in which they are first mentioned.
  class Names {
   public:
    Names() : numbers_([this](std::uint32_t number) { return (*this)[number]; }) {}
    Names(const Names&) = delete;
    Names& operator=(const Names&) = delete;
    ~Names() = default;

    std::uint32_t number_of(std::string_view name);
    std::string_view operator[](std::uint32_t number) const {
      return std::string_view(text_).substr(starts_[number], starts_[number + 1] - starts_[number]);
    }

   private:
    std::string text_;
    std::vector<std::size_t> starts_{0};
    NameIndex<std::uint32_t> numbers_;
  };
  struct Mention {
    std::optional<TaskId> task;
    int line = 0;
  };

  std::uint32_t mention(std::string_view task, int line);
  Bytes size_of(double bytes, int line);
  void add_use(std::vector<FileUse>& uses, std::string_view task, std::string_view file, double bytes,
               int line);
  TaskId resolve(std::uint32_t mention) const;

  Workflow workflow_;
  Names task_names_;
  std::vector<Mention> mentions_;
  Names file_names_;
  // Until `finish`, their task ids are the numbers of mentions.
  std::vector<Edge> edges_;
  std::vector<FileUse> reads_;
  std::vector<FileUse> writes_;
  std::size_t negative_times_ = 0;
  std::size_t negative_sizes_ = 0;
};

}  // namespace weft::formats
