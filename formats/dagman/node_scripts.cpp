#include "formats/dagman/node_scripts.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/dagman/submit_job.hpp"

namespace weft::formats {

namespace {

std::string debug_redirection(const NodeScript& script) {
  if (script.debug_file.empty()) return {};
  const std::string file = shell_quote(script.debug_file);
  if (script.debug_streams == "stderr") return " 2>>" + file;
  return " >>" + file + (script.debug_streams == "stdout" ? "" : " 2>&1");
}

}  // namespace

std::string NodeScripts::run(const NodeScript& script,
                             const std::map<std::string, std::string>& of_jobs) const {
  // runtime/coordinator/dag_variables.cpp sets the WEFT_DAG_ variables.
  std::map<std::string, std::string> macros{{"$job", shell_quote(node_->name)},
                                            {"$node", shell_quote(node_->name)},
                                            {"$retry", retry_},
                                            {"$max_retries", std::to_string(node_->retries)},
                                            {"$pre_script_return", node_->pre.exists() ? "0" : "-1"},
                                            {"$dagid", "$((${WEFT_JOB_ID-${SLURM_JOB_ID-}} + 0))"},
                                            {"$clusterid", kCluster},
                                            {"$dag_status", "${DAG_STATUS:-0}"},
                                            {"$failed_count", "${FAILED_COUNT:-0}"},
                                            {"$node_count", "$WEFT_DAG_COUNT_ALL"},
                                            {"$queued_count", "$WEFT_DAG_COUNT_QUEUED"},
                                            {"$done_count", "$WEFT_DAG_COUNT_DONE"},
                                            {"$futile_count", "$WEFT_DAG_COUNT_FUTILE"},
                                            {"$job_abort_count", "0"}};
  macros.insert(of_jobs.begin(), of_jobs.end());
  const std::filesystem::path program = std::filesystem::path(".") / script.words.front();
  std::string line = is_executable(folder_ / program) ? "" : fmt::format("{} run ", kDagJob);
  line += shell_quote(program.native());
  for (const std::string& word : std::span(script.words).subspan(1)) {
    const auto macro = macros.find(in_lower_case(word));
    line += " " + (macro == macros.end() ? shell_quote(word) : macro->second);
  }
  line = fmt::format("weft_script=0; {}{} || weft_script=$?", line, debug_redirection(script));
  if (!script.defer_status) return line + "\n";
  return fmt::format("while {}; [ $weft_script = {} ]; do sleep {}; done\n", line, *script.defer_status,
                     script.defer_seconds);
}

std::string NodeScripts::around(const std::string& job) const {
  std::string command;
  if (node_->pre.exists()) {
    command = run(node_->pre, {});
    if (node_->pre_skip) command += fmt::format("[ $weft_script != {} ] || exit 0\n", *node_->pre_skip);
    command += "[ $weft_script = 0 ] || exit $weft_script\n";
  }
  if (!node_->post.exists()) return command + job;
  command += fmt::format(R"sh(weft_status=0 weft_signal=$WEFT_LOCAL/.signal-$$
(
{}
) || weft_status=$?
if [ -e "$weft_signal" ]; then weft_status=-$(<"$weft_signal"); rm "$weft_signal"; fi
)sh",
                         job);
  return command +
         run(node_->post, {{"$return", "$weft_status"},
                           {"$success", "$([ $weft_status = 0 ] && echo True || echo False)"},
                           {"$exit_codes", "$weft_status"},
                           {"$exit_code_counts", "$weft_status:1"},
                           {"$job_count", "1"},
                           {"$jobid", fmt::format("{}.0", kCluster)}}) +
         "exit $weft_script";
}

std::string NodeScripts::pre_alone() const {
  return node_->pre.exists() ? run(node_->pre, {}) + "exit $weft_script" : "true";
}

std::string NodeScripts::post_alone() const {
  return run(node_->post, {{"$return", "$WEFT_DAG_RETURN"},
                           {"$success", "$([ $WEFT_DAG_RETURN = 0 ] && echo True || echo False)"},
                           {"$exit_codes", "$WEFT_DAG_CODES"},
                           {"$exit_code_counts", "$WEFT_DAG_CODE_COUNTS"},
                           {"$job_count", "$WEFT_DAG_JOBS"},
                           {"$jobid", fmt::format("{}.$((WEFT_DAG_JOBS - 1))", kCluster)}}) +
         "exit $weft_script";
}

}  // namespace weft::formats
