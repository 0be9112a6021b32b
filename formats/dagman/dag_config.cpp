#include "formats/dagman/dag_config.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/syntax/words.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

DagConfig::DagConfig(std::string_view text, std::string source) : source_(std::move(source)) {
  for (const auto& [statement, line] : statements_in(text)) {
    const std::string lower = in_lower_case(statement);
    const std::size_t equals = lower.find('=');
    if (equals == std::string::npos) throw FileError(source_, line, "write this line as: NAME = value");
    const std::string_view whole = lower;
    settings_[std::string(trimmed(whole.substr(0, equals)))] = {
        std::string(trimmed(whole.substr(equals + 1))), line};
  }
}

bool DagConfig::is_set_to(const std::string& name, bool truth) const {
  const auto found = settings_.find(name);
  return found != settings_.end() && found->second.value.find_first_of(truth ? "ty1" : "fn0") == 0;
}

std::optional<int> DagConfig::count(const std::string& name) const {
  const auto found = settings_.find(name);
  if (found == settings_.end()) return std::nullopt;
  try {
    return parse_count(found->second.value, 0, std::numeric_limits<int>::max());
  } catch (const InputError& mistake) {
    throw FileError(source_, found->second.line, mistake.what());
  }
}

void DagConfig::refuse_if(bool is_in_effect, const std::string& name, std::string_view advice) const {
  if (!is_in_effect) return;
  const Setting& setting = settings_.at(name);
  throw FileError(source_, setting.line,
                  fmt::format("{} = {} is not supported; {}", name, one_line(setting.value), advice));
}

void DagConfig::limit_nodes(Dag& dag) const {
  const int most = count("dagman_max_jobs_submitted").value_or(0);
  if (most == 0 || most >= std::ssize(dag.nodes)) return;
  for (DagNode& node : dag.nodes) {
    refuse_if(node.rules.most_at_once.value_or(most) < most, "dagman_max_jobs_submitted",
              "a node can have one limit, so give the other nodes a CATEGORY with MAXJOBS too");
    node.rules.category = "all nodes";
    node.rules.most_at_once = most;
  }
}

void DagConfig::apply_to(Dag& dag, bool has_rescue_file) const {
  constexpr std::string_view kLimit = "_limit";
  for (const std::string& name : std::views::keys(settings_)) {
    if (name.ends_with(kLimit) && !name.starts_with("dagman_"))
      dag.concurrency_limits[name.substr(0, name.size() - kLimit.size())] = count(name).value_or(0);
  }
  limit_nodes(dag);
  const auto has_both = [](const DagNode& node) { return node.pre.exists() && node.post.exists(); };
  refuse_if(is_set_to("dagman_always_run_post", true) && std::ranges::any_of(dag.nodes, has_both),
            "dagman_always_run_post", "let the PRE script itself run what must follow its failure");
  refuse_if(count("dagman_node_job_failure_tolerance") > 0, "dagman_node_job_failure_tolerance",
            "let a POST script judge $EXIT_CODE_COUNTS");
  refuse_if(has_rescue_file && is_set_to("dagman_auto_rescue", false), "dagman_auto_rescue",
            "remove the rescue files");
  refuse_if(has_rescue_file && count("dagman_max_rescue_num") == 0, "dagman_max_rescue_num",
            "remove the rescue files");
  // A higher limit only spares the submit machine, but scripts may count on running alone.
  for (const auto& [name, script] :
       {std::pair("dagman_max_pre_scripts", &DagNode::pre), {"dagman_max_post_scripts", &DagNode::post}}) {
    const auto has_script = [member = script](const DagNode& node) { return (node.*member).exists(); };
    refuse_if(count(name) == 1 && std::ranges::count_if(dag.nodes, has_script) > 1, name,
              "let the scripts take turns with flock");
  }
}

}  // namespace weft::formats
