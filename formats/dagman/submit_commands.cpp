#include "formats/dagman/submit_commands.hpp"

#include <array>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

namespace {

/// SubmitJob and SubmitPolicy read these.
constexpr std::string_view kHonouredCommands =
    "executable arguments environment input output error initialdir universe request_cpus request_memory "
    "request_gpus should_transfer_files when_to_transfer_output transfer_executable transfer_input "
    "transfer_input_files transfer_output_files transfer_output_remaps preserve_relative_paths max_retries "
    "max_materialize concurrency_limits allowed_execute_duration allowed_job_duration requirements "
    "on_exit_remove on_exit_hold periodic_hold periodic_remove periodic_release periodic_vacate";

/// These are about HTCondor's queue, its logs, its bills, and how it moves jobs and files.
constexpr std::string_view kHarmlessCommands =
    "log log_xml dagman_log ulog_execute_attrs submit_event_notes submit_event_user_notes notification "
    "notify_user email_attributes batch_name description priority nice_user accounting_group "
    "accounting_group_user getenv rank preferences request_disk image_size disk_usage coresize copy_to_spool "
    "stream_input stream_output stream_error transfer_output transfer_error skip_filechecks "
    "max_transfer_input_mb max_transfer_output_mb dont_encrypt_input_files dont_encrypt_output_files "
    "erase_output_and_error_on_restart job_lease_duration job_machine_attrs job_machine_attrs_history_length "
    "job_ad_information_attrs job_max_vacate_time max_job_retirement_time want_graceful_removal kill_sig "
    "kill_sig_timeout hold_kill_sig remove_kill_sig keep_claim_idle leave_in_queue next_job_start_delay "
    "match_list_length max_idle materialize_max_idle on_exit_hold_reason on_exit_hold_subcode "
    "periodic_hold_reason periodic_hold_subcode run_as_owner load_profile want_io_proxy want_remote_io "
    "allow_startup_script deferral_window deferral_prep_time cron_window cron_prep_time";

struct RefusedCommands {
  std::string_view names;
  std::string_view advice;
};

constexpr auto kRefusedCommands = std::to_array<RefusedCommands>({
    {"container_image docker_image +singularityimage",
     "let the executable start the container, as with apptainer exec"},
    {"grid_resource machine_count", "give the node a batch script"},
    {"cron_minute cron_hour cron_day_of_month cron_month cron_day_of_week deferral_time",
     "submit the run with sbatch --begin"},
    {"noop_job skip_if_dataflow", "use NOOP, PRE_SKIP or --resume"},
    {"retry_until", "use RETRY with UNLESS-EXIT"},
    {"success_exit_code", "let a POST script judge $RETURN"},
    {"checkpoint_exit_code", "let the executable start the program again"},
    {"retry_request_memory retry_request_memory_max",
     "use max_retries, as a retry doubles the memory that ran out"},
    {"hold", "nothing could release the job, so submit the run with sbatch --hold"},
    {"shell", "write executable and arguments"},
    {"arguments2 environment2", "write the name without its 2"},
    {"output_destination output_directory transfer_plugins public_input_files",
     "use transfer_input_files and transfer_output_remaps, or a PRE or POST script"},
    {"remote_initialdir rootdir", "use initialdir"},
    {"+precmd +postcmd manifest stack_size", "do that in the executable"},
    {"concurrency_limits_expr", "use concurrency_limits"},
    {"require_gpus gpus_minimum_capability gpus_maximum_capability gpus_minimum_memory gpus_minimum_runtime "
     "cuda_version",
     "choose the run's GPUs with sbatch --partition or --constraint"},
    {"x509userproxy use_x509userproxy scitokens_file use_scitokens use_oauth_services",
     "put the credential on the shared file system, and name it in environment"},
    {"encrypt_input_files encrypt_output_files encrypt_execute_directory",
     "weft encrypts no job's files, so remove it"},
});

std::string without_underscores(std::string name) {
  std::erase(name, '_');
  return name;
}

struct SubmitCommand {
  std::string name;
  /// This is empty unless it is refused.
  std::string_view advice;
};

const SubmitCommand* find_submit_command(const std::string& name) {
  static const std::map<std::string, SubmitCommand> kCommands = [] {
    std::map<std::string, SubmitCommand> all{{"args", {"arguments"}},
                                             {"env", {"environment"}},
                                             {"stdin", {"input"}},
                                             {"stdout", {"output"}},
                                             {"stderr", {"error"}}};
    const auto add = [&](std::string_view names, std::string_view advice) {
      for (const std::string& one : split(names, ' ')) all[without_underscores(one)] = {one, advice};
    };
    add(kHonouredCommands, "");
    add(kHarmlessCommands, "");
    for (const auto& [names, advice] : kRefusedCommands) add(names, advice);
    for (const char* attribute :
         {"requirements", "onexitremove", "onexithold", "periodichold", "periodicremove", "periodicrelease",
          "concurrencylimits", "allowedexecuteduration", "allowedjobduration", "requestcpus", "requestmemory",
          "requestgpus", "containerimage", "dockerimage"})
      all[std::string("+") + attribute] = all.at(attribute);
    return all;
  }();
  const auto found =
      kCommands.find(without_underscores(name.starts_with("my.") ? "+" + name.substr(3) : name));
  return found == kCommands.end() ? nullptr : &found->second;
}

}  // namespace

std::string command_named(const std::string& name) {
  const SubmitCommand* const command = find_submit_command(name);
  return command == nullptr ? "" : command->name;
}

void define_command(Macros& macros, const std::string& name, const std::string& value) {
  const std::string lower = in_lower_case(name);
  const std::string usual = command_named(lower);
  macros.define(name, value);
  // The usual spelling wins, as in `arguments = -v $(args)`, unless the attribute itself is set.
  const bool is_attribute = lower.starts_with('+');
  if (!usual.empty() && usual != lower && (is_attribute || !macros.is_defined(usual)))
    macros.define(usual, is_attribute ? value : "$(" + lower + ")");
}

void refuse_unsupported_commands(const Macros& macros) {
  for (const std::string& name : macros.names()) {
    const SubmitCommand* const command = find_submit_command(name);
    if (command == nullptr || command->advice.empty()) continue;
    // A wish about GPUs means nothing without a request for one, and beside an executable `shell` is a macro.
    const bool is_about_gpus =
        command->name.find("gpus") != std::string::npos || command->name == "cuda_version";
    if ((is_about_gpus && (macros.value("request_gpus").empty() || macros.value("request_gpus") == "0")) ||
        (name == "shell" && !macros.value("executable").empty()))
      continue;
    const std::string value = in_lower_case(macros.value(name));
    const bool is_off =
        value.empty() || value == "false" || value == "no" || (value == "0" && !name.starts_with("cron"));
    if (!is_off) throw InputError(fmt::format("{} is not supported; {}", name, command->advice));
  }
}

}  // namespace weft::formats
