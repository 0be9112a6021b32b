#include "shims/run_link.hpp"

#include <random>
#include <regex>

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/os/local_socket.hpp"
#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

std::uint32_t number_in(const std::string& variable) {
  return static_cast<std::uint32_t>(std::strtoul(os::variable(variable).value_or("").c_str(), nullptr, 10));
}

/// Splits at the commas that are outside brackets.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items(1);
  for (bool is_inside = false; const char letter : list) {
    is_inside = letter == '[' || (is_inside && letter != ']');
    letter == ',' && !is_inside ? void(items.emplace_back()) : items.back().push_back(letter);
  }
  std::erase(items, "");
  return items;
}

}  // namespace

void restore_variables() {
  if (os::variable("WEFT_CALLS")) return;
  static const std::regex kMark(R"((.*/\.calls)-(\d+)-(\d+)-(script|job))");
  std::string tools;
  for (const std::string& folder : split(os::variable("PATH").value_or(""), ':')) {
    std::error_code missing;
    if (!tools.empty()) tools += ':' + folder;
    if (tools.empty() &&
        std::filesystem::equivalent(os::Path(folder) / "sbatch", os::this_program(), missing))
      tools = folder;
    std::smatch mark;
    if (tools.empty() || !std::regex_match(folder, mark, kMark)) continue;
    setenv("WEFT_TOOLS", tools.c_str(), 1);
    setenv("WEFT_CALLS", mark.str(1).c_str(), 1);
    setenv("WEFT_CAPTURED_JOB", mark.str(2).c_str(), 1);
    setenv("WEFT_CAPTURED_START", mark.str(3).c_str(), 1);
    // Slurm's srun, too, submits a job if no variable tells it of one.
    if (mark.str(4) == "script" || !os::variable("SLURM_JOB_ID")) setenv("WEFT_SRUN_SUBMITS", "1", 1);
    return;
  }
}

capture::Answer ask_run(capture::Call call, const std::function<void()>& while_waiting) {
  constexpr int kBetweenCallsMs = 100;
  const auto path = os::variable("WEFT_CALLS");
  if (!path)
    throw InputError(
        "this is weft's command for a pipeline's jobs, and it needs the PATH or the WEFT_ variables that its "
        "run has set");
  std::random_device random;
  call.set_token((std::uint64_t{random()} << 32U) | random());
  call.set_caller(number_in("WEFT_CAPTURED_JOB"));
  call.set_start_of_caller(number_in("WEFT_CAPTURED_START"));
  const std::string bytes = call.SerializeAsString();
  if (bytes.size() > limits::kCallBytes)
    throw InputError(fmt::format("the job's script and variables are past the limit of {} MiB",
                                 limits::kCallBytes >> 20U));
  const os::Fd socket = os::connect_to_own(*path);
  os::write_all(socket.get(), bytes, "the call to the run");
  shutdown(socket.get(), SHUT_WR);
  for (pollfd ready{socket.get(), POLLIN, 0}; while_waiting && poll(&ready, 1, kBetweenCallsMs) <= 0;)
    while_waiting();
  const std::string reply = os::read_up_to(socket.get(), os::kToTheEnd, "the run's answer");
  capture::Answer answer;
  if (reply.empty() || !answer.ParseFromString(reply.substr(1)))
    throw std::runtime_error("the run has ended");
  return answer;
}

capture::Answer wait_for_job(capture::JobId id, const std::function<void()>& while_waiting) {
  capture::Call call;
  call.set_wait(id);
  capture::Answer answer = ask_run(std::move(call), while_waiting);
  if (answer.jobs().empty()) throw InputError(answer.error());
  os::refresh_folder(std::filesystem::current_path());
  return answer;
}

std::string change_job(capture::Call::Change::What what, const capture::JobName& job,
                       const std::string& dependency) {
  capture::Call call;
  call.mutable_change()->set_what(what);
  *call.mutable_change()->add_jobs() = job;
  call.mutable_change()->set_dependency(dependency);
  return ask_run(std::move(call)).error();
}

void NamedJobs::add(const std::string& list) {
  for (const std::string& item : items_of(list)) {
    const std::size_t bracket = item.find("_[");
    auto name = capture::parse_job_name(item.substr(0, std::min(bracket, item.find('.'))));
    if (!name || !capture::is_captured(name->id())) {
      real.push_back(item);
      continue;
    }
    BatchSettings array;
    if (bracket != std::string::npos)
      formats::read_array(item.substr(bracket + 2, item.find(']') - bracket - 2), array);
    if (array.indices.empty()) captured.push_back(*name);
    for (const std::string& index : array.indices) captured.emplace_back(*name).set_index(std::stoi(index));
  }
}

}  // namespace weft::shims
