#include "formats/dagman/dagman_lines.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// DAGMan writes death by signal N as the status -N, and a shell reports it as 128 + N.
int parse_status(std::string_view text) {
  constexpr int kSignalled = 128;
  return text.starts_with('-') ? kSignalled + parse_count(text.substr(1), 1, kSignalled - 1)
                               : parse_count(text, 0, 255);
}

/// The form is one value, which the keyword and a second value may follow.
bool has_form(DagWords rest, std::string_view keyword) {
  return rest.size() == 1 || (rest.size() == 3 && in_lower_case(rest[1]) == keyword);
}

bool set_retries(DagWords rest, DagNode& node) {
  if (!has_form(rest, "unless-exit")) return false;
  node.retries = parse_count(rest[0], 0, limits::kRetries);
  node.rules.final_status = rest.size() == 1 ? std::nullopt : std::optional(parse_status(rest[2]));
  return true;
}

bool set_abort(DagWords rest, DagNode& node) {
  if (!has_form(rest, "return")) return false;
  node.rules.abort_status = parse_status(rest[0]);
  node.rules.abort_return = parse_status(rest.back());
  return true;
}

bool set_variables(DagWords rest, DagNode& node) {
  const std::string first = rest.empty() ? "" : in_lower_case(rest[0]);
  if (first == "prepend" || first == "append") rest = rest.subspan(1);
  Variables& variables = first == "append" ? node.appended : node.prepended;
  if (rest.empty()) return false;
  for (auto word = rest.begin(); word != rest.end();) {
    std::string pair = *word++;
    // There may be spaces around the sign.
    const bool is_lone_sign = word != rest.end() && *word == "=";
    if (word != rest.end() && word->starts_with('=')) pair += *word++;
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || equals == 0) return false;
    if (equals + 1 == pair.size() && word != rest.end() &&
        (is_lone_sign || word->find('=') == std::string::npos))
      pair += *word++;
    std::string name = pair.substr(0, equals);
    if (name.starts_with("WEFT_")) throw InputError("names that start with WEFT_ are weft's own");
    std::erase_if(variables,
                  [&](const auto& earlier) { return in_lower_case(earlier.first) == in_lower_case(name); });
    variables.emplace_back(std::move(name), pair.substr(equals + 1));
  }
  return true;
}

bool set_priority(DagWords rest, DagNode& node) {
  if (rest.size() != 1) return false;
  const bool is_negative = rest[0].starts_with('-');
  const int size =
      parse_count(std::string_view(rest[0]).substr(is_negative ? 1 : 0), 0, std::numeric_limits<int>::max());
  node.rules.priority = is_negative ? -size : size;
  return true;
}

bool set_category(DagWords rest, DagNode& node) {
  if (rest.size() == 1) node.rules.category = rest[0];
  return rest.size() == 1;
}

bool set_pre_skip(DagWords rest, DagNode& node) {
  if (rest.size() == 1) node.pre_skip = parse_count(rest[0], 1, 255);
  return rest.size() == 1;
}

bool set_done(DagWords rest, DagNode& node) {
  node.is_done = true;
  return rest.empty();
}

template <NodeScript DagNode::* kScript>
bool set_script(DagWords rest, DagNode& node) {
  node.*kScript = {.words = {rest.begin(), rest.end()}};
  return !rest.empty();
}

constexpr auto kNodeLines = std::to_array<NodeLine>({
    {"retry", "RETRY node count [UNLESS-EXIT status]", set_retries},
    {"abort-dag-on", "ABORT-DAG-ON node status [RETURN status]", set_abort},
    {"vars", R"(VARS node name="value" ...)", set_variables},
    {"priority", "PRIORITY node number", set_priority},
    {"category", "CATEGORY node name", set_category},
    {"pre_skip", "PRE_SKIP node status", set_pre_skip},
    {"done", "DONE node", set_done},
    {"script pre", "SCRIPT PRE node program [arguments]", set_script<&DagNode::pre>},
    {"script post", "SCRIPT POST node program [arguments]", set_script<&DagNode::post>},
});

}  // namespace

const NodeLine* find_node_line(std::string_view keyword) {
  const auto* const found = std::ranges::find(kNodeLines, keyword, &NodeLine::keyword);
  return found == kNodeLines.end() ? nullptr : found;
}

void set_script_options(DagWords options, NodeScript& script) {
  for (; !options.empty(); options = options.subspan(3)) {
    if (in_lower_case(options[0]) == "defer") {
      script.defer_status = parse_count(options[1], 0, 255);
      script.defer_seconds = parse_count(options[2], 0, std::numeric_limits<int>::max());
    } else {
      script.debug_file = options[1];
      script.debug_streams = in_lower_case(options[2]);
    }
  }
}

}  // namespace weft::formats
