#include "agent/environment/own_job_id.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/paths.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/wire/order_commands.hpp"

namespace weft::agent {

namespace {

// These replace the ids while the commands are read.
constexpr char kJobMark = '\x02';
constexpr char kArrayMark = '\x03';
constexpr std::string_view kOwnFolderStart = "weft-";

bool is_job_id(const std::string& name) { return name == "SLURM_JOB_ID" || name == "SLURM_JOBID"; }

/// Returns nine digits, which is larger than any id that Slurm gives.
std::string number_for(std::string_view name) {
  constexpr std::uint64_t kLeast = 100'000'000;
  return std::to_string(kLeast + (hash_text(0, name) % (9 * kLeast)));
}

CommandNames names_with_marks(const wire::StartTask& order, const TaskEnvironment& environment,
                              const Disk& disk) {
  const TaskCommands commands = wire::commands_of(order, environment.resolve(""));
  const VariableLookup marked = [&](const std::string& name) -> std::optional<std::string> {
    if (name == "SLURM_ARRAY_JOB_ID") return std::string{kArrayMark};
    if (name == "WEFT_LOCAL") return environment.local_folder();
    return is_job_id(name) ? std::string{kJobMark} : commands.variable(name);
  };
  return names_of_commands(commands.texts, marked, disk, commands.workflow_folder);
}

/// Whether this user can make a folder beside this one, on the same disk.
bool has_room_beside(const os::Path& folder) {
  struct stat own{};
  struct stat parent{};
  return stat(folder.c_str(), &own) == 0 && stat(folder.parent_path().c_str(), &parent) == 0 &&
         own.st_dev == parent.st_dev && access(folder.parent_path().c_str(), W_OK) == 0;
}

}  // namespace

OwnJobId::OwnJobId(const wire::StartTask& order, const CommandNames& names,
                   const TaskEnvironment& environment, const Disk& disk)
    : job_id_(os::variable("SLURM_JOB_ID").value_or("")) {
  if (order.has_captured()) {
    number_ = id_ = std::to_string(order.captured().id());
    if (!job_id_.empty() && std::ranges::any_of(names.variables, is_job_id)) {
      find_job_folders(names_with_marks(order, environment, disk), environment);
      std::erase_if(folders_,
                    [&](const JobFolder& folder) { return !has_room_beside(folder.for_id(job_id_)); });
      make_own_folders();
    }
  } else {
    choose(order, names, environment, disk);
  }
  if (id_.empty()) return;
  variables_.insert(variables_.end(), {"SLURM_JOB_ID=" + id_, "SLURM_JOBID=" + id_, "WEFT_OWN_JOB_ID=" + id_,
                                       "WEFT_JOB_ID=" + os::variable("WEFT_JOB_ID").value_or(job_id_)});
}

void OwnJobId::choose(const wire::StartTask& order, const CommandNames& names,
                      const TaskEnvironment& environment, const Disk& disk) {
  const bool names_id = std::ranges::any_of(names.variables, is_job_id);
  const bool names_array =
      order.batch().is_array() && std::ranges::count(names.variables, "SLURM_ARRAY_JOB_ID") > 0;
  if (!names_id && !names_array && !(job_id_.empty() && order.has_batch())) return;
  const std::string& attempt = order.output_plan().attempt();
  number_ = number_for(attempt);
  const CommandNames marked = names_with_marks(order, environment, disk);
  const auto is_in_path = [&](char mark) {
    return std::ranges::any_of(marked.paths, [&](const NamedPath& named) {
      return named.path.find(mark) != std::string::npos &&
             (order.has_batch() || job_id_.empty() || named.use == NamedPath::Use::removed);
    });
  };

  // The members of one array share this id, and two arrays do not.
  if (is_in_path(kArrayMark))
    variables_.push_back("SLURM_ARRAY_JOB_ID=" + number_for(attempt.substr(0, attempt.rfind('.')) +
                                                            order.name().substr(0, order.name().rfind('.'))));
  const bool is_of_program =
      order.has_batch() && std::ranges::any_of(marked.variables_of_programs, is_job_id);
  if (job_id_.empty() && (order.has_batch() || is_in_path(kJobMark))) {
    id_ = number_;
  } else if (!environment.is_job_of_its_own() && (is_in_path(kJobMark) || is_of_program)) {
    choose_in_job(order, marked, environment);
  }
}

void OwnJobId::choose_in_job(const wire::StartTask& order, const CommandNames& marked,
                             const TaskEnvironment& environment) {
  find_job_folders(marked, environment);
  const auto is_argument = [](const NamedPath& named) {
    return named.path == std::string{kJobMark} && !named.is_changed();
  };
  const bool needs_number = std::ranges::any_of(marked.numbers, is_job_id) ||
                            std::ranges::any_of(marked.paths, is_argument) ||
                            std::ranges::any_of(marked.variables_of_programs, is_job_id);
  // Even an srun that weft does not wrap reads JOB.N as the job.
  id_ = job_id_ + (needs_number ? "" : ".") + number_;
  const bool fits_beside = std::ranges::all_of(
      folders_, [&](const JobFolder& folder) { return has_room_beside(folder.for_id(job_id_)); });
  if (!folders_.empty() && (!fits_beside || order.shares_size() > 1)) {
    id_ = fmt::format("{}/{}{}", job_id_, kOwnFolderStart, number_);
    // Any other name with the id in it now has a folder before it.
    for (const NamedPath& named : marked.paths) {
      const std::size_t mark = named.path.find(kJobMark);
      std::error_code ignored;
      if (mark != std::string::npos && named.is_known() && !is_argument(named))
        std::filesystem::create_directory(environment.resolve(named.path.substr(0, mark) + job_id_), ignored);
    }
  }
  make_own_folders();
}

void OwnJobId::find_job_folders(const CommandNames& marked, const TaskEnvironment& environment) {
  const bool is_of_program = std::ranges::any_of(marked.variables_of_programs, is_job_id);
  for (const NamedPath& named : marked.paths) {
    const std::size_t mark = named.path.find(kJobMark);
    // A program adds the id to a folder's name by itself.
    if (mark == std::string::npos && !(is_of_program && named.path.starts_with('/'))) continue;
    const std::string rest = mark == std::string::npos ? "" : named.path.substr(mark + 1);
    const std::string start = mark == std::string::npos ? named.path + '/' : named.path.substr(0, mark);
    const JobFolder folder{start.starts_with('/') ? start : environment.resolve("").native() + '/' + start,
                           rest.substr(0, rest.find('/'))};
    if (std::error_code unreadable; std::filesystem::is_directory(folder.for_id(job_id_), unreadable))
      folders_.insert(folder);
  }
}

void OwnJobId::make_own_folders() {
  namespace fs = std::filesystem;
  std::string for_other_nodes;
  for (const JobFolder& folder : folders_) {
    const os::Path own = folder.for_id(id_);
    fs::create_directories(own);
    fs::permissions(own, fs::status(folder.for_id(job_id_)).permissions() | fs::perms::owner_all);
    for (const fs::path& shared : fs::directory_iterator(folder.for_id(job_id_))) {
      if (!shared.filename().native().starts_with(kOwnFolderStart))
        fs::create_symlink(shared, own / shared.filename());
    }
    for_other_nodes += own.native() + '\n';
  }
  if (!folders_.empty()) variables_.push_back("WEFT_JOB_FOLDERS=" + for_other_nodes);
}

OwnJobId::~OwnJobId() {
  for (const JobFolder& folder : folders_)
    static_cast<void>(rename(folder.for_id(id_).c_str(),
                             (folder.for_id(job_id_) / kOwnFolderStart).concat(number_).c_str()));
}

}  // namespace weft::agent
