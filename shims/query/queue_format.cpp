#include "shims/query/queue_format.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {

struct QueueFormat::Field {
  char letter;
  std::string_view name;
  std::string_view heading;
  std::string (*value)(const JobRow&);
};

namespace {

using Row = const JobRow&;

std::string limit_left(Row row, double used) {
  return row.job.time_limit() > 0 ? duration_text(row.job.time_limit() - used, false) : "UNLIMITED";
}

std::string nodes_or_reason(Row row) {
  const bool shows_nodes = !row.is_pending() && row.job.reason() == "None";
  return shows_nodes ? row.progress().nodes() : '(' + row.job.reason() + ')';
}

std::string expected_end(Row row) {
  if (has_ended(row.progress())) return time_text(row.progress().end(), "N/A");
  return time_text(
      row.is_pending() || row.job.time_limit() <= 0 ? 0 : row.progress().start() + row.job.time_limit(),
      "N/A");
}

}  // namespace

const QueueFormat::Field& QueueFormat::find(char letter, const std::string& name) {
  // clang-format off
  static constexpr auto kFields = std::to_array<Field>({
      {'a', "account", "ACCOUNT", [](Row row) { return or_null(row.job.account()); }},
      {'A', "jobid", "JOBID", [](Row row) { return std::to_string(row.indices.empty() ? row.job.id() : row.job.array()); }},
      {'B', "batchhost", "EXEC_HOST", [](Row row) { return row.is_pending() || row.progress().nodes().empty() ? "n/a" : expand_hostlist(row.progress().nodes(), limits::kNodes).front(); }},
      {'C', "numcpus", "CPUS", [](Row row) { return std::to_string(row.job.cpus()); }},
      {'D', "numnodes", "NODES", [](Row row) { return std::to_string(row.job.nodes()); }},
      {'e', "endtime", "END_TIME", expected_end},
      {'E', "dependency", "DEPENDENCY", [](Row row) { return or_null(row.job.dependency()); }},
      {'F', "arrayjobid", "ARRAY_JOB_ID", [](Row row) { return std::to_string(row.job.array() == 0 ? row.job.id() : row.job.array()); }},
      {'i', "jobarrayid", "JOBID", [](Row row) { return row.id(); }},
      {'j', "name", "NAME", [](Row row) { return row.job.name(); }},
      {'k', "comment", "COMMENT", [](Row row) { return or_null(row.job.comment()); }},
      {'K', "arraytaskid", "ARRAY_TASK_ID", [](Row row) { return row.index_text(); }},
      {'l', "timelimit", "TIME_LIMIT", [](Row row) { return limit_left(row, 0); }},
      {'L', "timeleft", "TIME_LEFT", [](Row row) { return limit_left(row, row.elapsed()); }},
      {'m', "minmemory", "MIN_MEMORY", [](Row row) { return memory_text(row.job.memory_bytes()); }},
      {'M', "timeused", "TIME", [](Row row) { return duration_text(row.elapsed(), false); }},
      {'N', "nodelist", "NODELIST", [](Row row) { return row.is_pending() ? "" : row.progress().nodes(); }},
      {'o', "command", "COMMAND", [](Row row) { return or_null(row.job.path()); }},
      {'P', "partition", "PARTITION", [](Row row) { return row.job.partition(); }},
      {'q', "qos", "QOS", [](Row row) { return or_null(row.job.qos()); }},
      {'r', "reason", "REASON", [](Row row) { return row.job.reason(); }},
      {'R', "reasonlist", "NODELIST(REASON)", nodes_or_reason},
      {'S', "starttime", "START_TIME", [](Row row) { return time_text(row.is_pending() ? 0 : row.progress().start(), "N/A"); }},
      {'t', "statecompact", "ST", [](Row row) { return row.short_state(); }},
      {'T', "state", "STATE", [](Row row) { return row.state(); }},
      {'u', "username", "USER", [](Row) { return user_name(); }},
      {'U', "userid", "UID", [](Row) { return std::to_string(getuid()); }},
      {'V', "submittime", "SUBMIT_TIME", [](Row row) { return time_text(row.job.submitted(), "N/A"); }},
      {'Z', "workdir", "WORK_DIR", [](Row row) { return row.job.folder(); }},
      {' ', "exit_code", "EXIT_CODE", [](Row row) { return std::to_string((row.progress().exit_status() * 256) + row.progress().signal()); }},
      {' ', "numtasks", "TASKS", [](Row row) { return std::to_string(row.job.ranks()); }},
      {' ', "stdout", "STDOUT", [](Row row) { return row.path_of(row.job.output()); }},
  });
  // clang-format on
  const auto* const field = std::ranges::find_if(kFields, [&](const Field& any) {
    return name.empty() ? any.letter == letter : any.name == in_lower_case(name);
  });
  if (field == kFields.end())
    throw InputError(fmt::format("weft cannot honour the column {}",
                                 name.empty() ? std::string{'%', letter} : one_line(name)));
  return *field;
}

QueueFormat QueueFormat::with_letters(const std::string& format) {
  QueueFormat result;
  result.columns_.emplace_back();
  for (std::size_t next = 0; next < format.size(); ++next) {
    const bool is_percent = format[next] == '%';
    next += is_percent ? 1 : 0;
    if (!is_percent || format[next] == '%') {
      result.columns_.back().suffix += format[next];
      continue;
    }
    const bool is_right = format[next] == '.';
    next += is_right ? 1 : 0;
    const std::size_t width = std::strtoul(format.substr(next).c_str(), nullptr, 10);
    next = std::min(format.find_first_not_of("0123456789", next), format.size());
    result.columns_.push_back({&find(format[next], ""), width, is_right});
  }
  return result;
}

QueueFormat QueueFormat::with_names(const std::string& format) {
  constexpr std::size_t kUsualWidth = 20;
  QueueFormat result;
  for (const std::string& item : split(format, ',')) {
    const std::size_t colon = item.find(':');
    Column& column = result.columns_.emplace_back(Column{&find(0, item.substr(0, colon)), kUsualWidth});
    if (colon == std::string::npos) continue;
    column.is_right = item[colon + 1] == '.';
    const std::string rest = item.substr(colon + (column.is_right ? 2 : 1));
    column.width = std::strtoul(rest.c_str(), nullptr, 10);
    column.suffix = rest.substr(std::min(rest.find_first_not_of("0123456789"), rest.size()));
  }
  return result;
}

std::string QueueFormat::line(const JobRow* row) const {
  constexpr std::size_t kWidest = 10'000;
  std::string text;
  for (const Column& column : columns_) {
    std::string cell;
    if (column.field != nullptr)
      cell = row == nullptr ? std::string(column.field->heading) : column.field->value(*row);
    const std::size_t width = std::min(column.width, kWidest);
    // An id that is cut off would name another job.
    const bool is_id = column.field != nullptr && column.field->heading.ends_with("ID") && row != nullptr;
    if (width > 0 && !is_id) cell = cell.substr(0, width);
    if (cell.size() < width) cell.insert(column.is_right ? 0 : cell.size(), width - cell.size(), ' ');
    text += cell + column.suffix;
  }
  return text + '\n';
}

std::string QueueFormat::heading() const { return line(nullptr); }

std::string QueueFormat::line_for(const JobRow& row) const { return line(&row); }

}  // namespace weft::shims
