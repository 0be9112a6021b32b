#include "shims/query/account_format.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {

struct AccountFormat::Field {
  std::string_view name;
  int width;
  std::string (*of_job)(const JobRow&);
  /// It is null if the step has the job's value.
  std::string (*of_step)(const JobRow&) = nullptr;
};

namespace {

std::string blank(const JobRow& /*row*/) { return {}; }
std::string cpus_of(const JobRow& row) { return std::to_string(row.job.cpus()); }
std::string raw_id(const JobRow& row) {
  return std::to_string(row.indices.empty() ? row.job.id() : row.job.array());
}
std::string step_suffix(const JobRow& row) { return row.job.is_srun() ? ".0" : ".batch"; }
bool was_stopped(const JobRow& row) {
  return row.progress().state() == capture::CANCELLED || row.progress().state() == capture::TIMEOUT;
}

std::string state_of_job(const JobRow& row) {
  return row.state() + (row.progress().is_cancelled_by_user() ? fmt::format(" by {}", getuid()) : "");
}

std::string state_of_step(const JobRow& row) {
  return was_stopped(row) || row.progress().signal() != 0 ? "CANCELLED" : row.state();
}

std::string time_used(const JobRow& row) {
  const auto milliseconds = static_cast<std::int64_t>(row.progress().cpu_seconds() * 1000);
  if (milliseconds >= 3'600'000 || milliseconds == 0)
    return duration_text(row.progress().cpu_seconds(), true);
  return fmt::format("{:02}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                     milliseconds % 1000);
}

}  // namespace

const AccountFormat::Field& AccountFormat::find(const std::string& name) {
  using Of = const JobRow&;
  // clang-format off
  static constexpr auto kFields = std::to_array<Field>({
      {"Account", 10, [](Of row) { return row.job.account(); }},
      {"AllocCPUS", 10, cpus_of},
      {"AllocTRES", 10, [](Of row) { return fmt::format("cpu={},mem={},node={}", row.job.cpus(), memory_text(row.job.memory_bytes()), row.job.nodes()); }},
      {"Comment", 14, [](Of row) { return row.job.comment(); }, blank},
      {"CPUTime", 10, [](Of row) { return duration_text(row.elapsed() * row.job.cpus(), true); }},
      {"CPUTimeRAW", 10, [](Of row) { return std::to_string(static_cast<std::int64_t>(row.elapsed()) * row.job.cpus()); }},
      {"Elapsed", 10, [](Of row) { return duration_text(row.elapsed(), true); }},
      {"ElapsedRaw", 10, [](Of row) { return std::to_string(static_cast<std::int64_t>(row.elapsed())); }},
      {"End", 19, [](Of row) { return time_text(has_ended(row.progress()) ? row.progress().end() : 0, "Unknown"); }},
      {"ExitCode", 8, [](Of row) { return row.exit_code(); }, [](Of row) { return was_stopped(row) ? "0:15" : row.exit_code(); }},
      {"JobID", -12, [](Of row) { return row.id(); }, [](Of row) { return row.id() + step_suffix(row); }},
      {"JobIDRaw", -12, raw_id, [](Of row) { return raw_id(row) + step_suffix(row); }},
      {"JobName", 10, [](Of row) { return row.job.name(); }, [](Of row) { return row.job.is_srun() ? row.job.name() : "batch"; }},
      {"MaxRSS", 10, blank, [](Of row) { return has_ended(row.progress()) ? fmt::format("{}K", row.progress().peak_memory() >> 10U) : ""; }},
      {"NCPUS", 10, cpus_of},
      {"NNodes", 8, [](Of row) { return std::to_string(row.job.nodes()); }},
      {"NodeList", 15, [](Of row) { return row.progress().starts() == 0 ? "None assigned" : row.progress().nodes(); }},
      {"NTasks", 8, blank, [](Of row) { return std::to_string(row.job.is_srun() ? row.job.ranks() : 1); }},
      {"Partition", 10, [](Of row) { return row.job.partition(); }, blank},
      {"QOS", 10, [](Of row) { return row.job.qos(); }, blank},
      {"Reason", 22, [](Of row) { return row.is_pending() ? row.job.reason() : "None"; }, blank},
      {"ReqCPUS", 8, cpus_of},
      {"ReqMem", 10, [](Of row) { return memory_text(row.job.memory_bytes()); }, blank},
      {"Start", 19, [](Of row) { return time_text(row.is_pending() ? 0 : row.progress().start(), row.is_pending() ? "Unknown" : "None"); }},
      {"State", 10, state_of_job, state_of_step},
      {"Submit", 19, [](Of row) { return time_text(row.job.submitted(), "Unknown"); }},
      {"Timelimit", 10, [](Of row) { return row.job.time_limit() > 0 ? duration_text(row.job.time_limit(), true) : "UNLIMITED"; }, blank},
      {"TotalCPU", 10, time_used},
      {"UID", 6, [](Of) { return std::to_string(getuid()); }, blank},
      {"User", 9, [](Of) { return user_name(); }, blank},
      {"WorkDir", 20, [](Of row) { return row.job.folder(); }, blank},
  });
  // clang-format on
  // As in sacct, the start of a name will do.
  const auto* const field = std::ranges::find_if(
      kFields, [&](const Field& any) { return in_lower_case(any.name).starts_with(in_lower_case(name)); });
  if (field == kFields.end()) throw InputError("weft cannot honour the column " + one_line(name));
  return *field;
}

AccountFormat::AccountFormat(const Options& options)
    : delimiter_(options.has("parsable") || options.has("parsable2") ? options.find("delimiter").value_or("|")
                                                                     : ""),
      ends_with_delimiter_(!options.has("parsable2")) {
  constexpr long kWidest = 10'000;
  std::vector<std::string> names = options.list("format");
  std::ranges::move(options.list("fields"), std::back_inserter(names));
  if (options.has("brief")) names.insert(names.begin(), {"jobid", "state", "exitcode"});
  if (names.empty())
    names = split(
        os::variable("SACCT_FORMAT").value_or("jobid,jobname,partition,account,alloccpus,state,exitcode"),
        ',');
  for (const std::string& name : names) {
    const std::size_t percent = name.find('%');
    const Field& field = find(std::string(trimmed(name.substr(0, percent))));
    const long width =
        percent == std::string::npos ? 0 : std::strtol(name.substr(percent + 1).c_str(), nullptr, 10);
    columns_.push_back(
        {&field, width == 0 ? field.width : static_cast<int>(std::clamp(width, -kWidest, kWidest))});
  }
}

std::string AccountFormat::line(const std::function<std::string(const Column&)>& cell_of) const {
  std::vector<std::string> cells;
  for (const Column& column : columns_) {
    std::string& cell = cells.emplace_back(cell_of(column));
    const std::size_t width = delimiter_.empty() ? std::abs(column.width) : cell.size();
    if (cell.size() < width) cell.insert(column.width > 0 ? 0 : cell.size(), width - cell.size(), ' ');
  }
  const std::string between = delimiter_.empty() ? " " : delimiter_;
  return fmt::format("{}{}\n", fmt::join(cells, between), ends_with_delimiter_ ? between : "");
}

std::string AccountFormat::heading() const {
  if (!delimiter_.empty()) return line([](const Column& column) { return std::string(column.field->name); });
  return line([](const Column& column) {
           return std::string(column.field->name.substr(0, std::abs(column.width)));
         }) +
         line([](const Column& column) { return std::string(std::abs(column.width), '-'); });
}

std::string AccountFormat::line_for(const JobRow& row, bool is_step) const {
  return line([&](const Column& column) {
    const Field& field = *column.field;
    const std::string cell = (is_step && field.of_step != nullptr ? field.of_step : field.of_job)(row);
    const std::size_t width = std::abs(column.width);
    // Slurm's own ids are shorter, so a script counts on seeing them whole.
    return !delimiter_.empty() || cell.size() <= width || field.name.starts_with("JobID")
               ? cell
               : cell.substr(0, width - 1) + '+';
  });
}

}  // namespace weft::shims
