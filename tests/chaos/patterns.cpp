#include "tests/chaos/patterns.hpp"

#include <array>

#include <fmt/core.h>

#include "runtime/attempt/attempt_ended.hpp"

namespace weft::test {
namespace {

constexpr std::string_view kSubWorkflow = R"(
defaults: {run: x, estimate: 1s, retries: 1}
tasks:
  first: {outputs: [$WEFT_LOCAL/b$step/$key, $WEFT_LOCAL/mid$step/$key]}
  maybe: {when: odd, inputs: [$WEFT_LOCAL/b$step/$key]}
  each: {foreach: {f: {glob: inner/*}}, after: first, outputs: ["$WEFT_LOCAL/each$step/$key/$f_name"]}
  last: {inputs: [$WEFT_LOCAL/mid$step/$key], outputs: [$WEFT_LOCAL/a$step/$key, shared$step/$key]}
  sum: {inputs: [$WEFT_LOCAL/each$step/$key/*]}
  risky: {run: fail, when: odd, retries: 0}
  safe: {after_failed: risky, recovers: true}
)";

class WorkflowGenerator {
 public:
  WorkflowGenerator(Random& random, bool is_elastic) : random_(&random), is_elastic_(is_elastic) {}

  std::string write() {
    for (std::uint32_t steps = 2 + random_->below(6); steps > 0; --steps) add_step();
    return yaml_;
  }

 private:
  template <class T, std::size_t N>
  T one_of(const std::array<T, N>& choices) {
    return choices.at(random_->below(N));
  }
  bool one_in(std::uint32_t count) { return random_->below(count) == 0; }

  std::string random_parents(bool has_join_rule) {
    std::string inputs;
    std::string after;
    for (std::uint32_t left = widths_.empty() ? 0 : random_->below(3) + (has_join_rule ? 2 : 0); left > 0;
         --left) {
      const std::uint32_t parent = random_->below(widths_.size());
      const std::string member = has_join_rule || widths_[parent] == 0 || one_in(2)
                                     ? "*"
                                     : std::to_string(1 + random_->below(widths_[parent]));
      if (has_join_rule || one_in(3)) after += fmt::format("t{}, ", parent);
      if (one_in(3)) continue;
      const char* const folder = one_of(std::array{"$WEFT_LOCAL/a", "$WEFT_LOCAL/b", "shared"});
      inputs += fmt::format("'{}{}/{}', ", folder, parent, member);
    }
    const std::string join = has_join_rule && !after.empty()
                                 ? one_of(std::array{", join: any", ", wait: 2s", ", join: any, wait: 5s"})
                                 : "";
    return fmt::format("inputs: [{}], after: [{}]{}", inputs, after, join);
  }

  std::string random_follower(std::size_t step) {
    const std::uint32_t parent = random_->below(step);
    return fmt::format("after_{}: t{}", one_of(std::array{"ended", "failed"}), parent);
  }

  void add_entry(char letter, const std::string& sweep, const std::string& key, const std::string& keys) {
    yaml_ += fmt::format(
        "  {0}{1}: {{foreach: {2}, outputs: {{$WEFT_LOCAL/a{1}/{3}: 100MB, $WEFT_LOCAL/b{1}/{3}: 1kB, "
        "shared{1}/{3}: 1}}, ",
        letter, widths_.size(), sweep, key);
    if (is_elastic_) yaml_ += fmt::format("{}, ", random_further_need(*random_));
    // Each draw is a statement, as compilers differ in which argument they work out first.
    const char* const cores = one_in(6) ? ", cores: 2" : "";
    const char* const limit = one_in(5) ? ", max_parallel: 2" : "";
    const std::uint32_t retries = random_->below(3);
    yaml_ += fmt::format("estimate: {}, retries: {}, {}{}{}}}\n", one_of(std::array{"1ms", "1s", "3s", "8s"}),
                         retries, keys, limit, cores);
  }

  void add_step() {
    const std::size_t step = widths_.size();
    int width = one_of(std::array{1, 1, 2, 5});
    const std::string sweep = fmt::format("{{key: 1..{}}}", width);
    const std::string parents = random_parents(one_in(4));
    const std::string loop = fmt::format(", repeat: {{until: {}, max: 4}}", 1 + random_->below(3));
    const std::string glob = "{f: {glob: found/*}}";
    switch (random_->below(9)) {
      case 0:
        add_entry('t', sweep, "$key", parents + ", when: odd");
        break;
      case 1:
        add_entry('t', sweep, "$key", parents + ", when: even");
        add_entry('c', sweep, "$key", parents + ", when: uneven");
        break;
      case 2:
        add_entry('t', sweep, "$key", parents + one_of(std::array{", run: fail", ""}));
        add_entry('h', sweep, "$key", fmt::format("after_failed: t{}.$key, recovers: true", step));
        break;
      case 3:
        add_entry('t', sweep, "$key", parents + loop);
        break;
      case 4:
        add_entry('t', sweep, "$key", step == 0 ? parents : random_follower(step));
        break;
      case 5:
        yaml_ += fmt::format("  pre{0}: {{foreach: {1}, outputs: [$WEFT_LOCAL/pre{0}/$f_name], {2}}}\n", step,
                             glob, parents);
        add_entry('t', glob, "$f_name", fmt::format("inputs: [$WEFT_LOCAL/pre{}/$f_name]", step));
        width = 0;
        break;
      case 6:
      case 7:
        add_entry(
            't', sweep, "$key",
            fmt::format("{}, workflow: sub.yaml, env: {{step: {}}}{}", parents, step, one_in(2) ? loop : ""));
        break;
      default:
        add_entry(
            't', sweep, "$key",
            parents + (step % 3 == 2
                           ? ", setup: unpack"
                           : fmt::format(", checkpoint: {{signal: USR1, grace: 5s}}, updates: state{}/$key",
                                         step)));
    }
    widths_.push_back(width);
  }

  Random* random_;
  bool is_elastic_;
  std::string yaml_ = "defaults: {run: x}\ntasks:\n";
  /// How many members each step has. A glob counts as zero.
  std::vector<int> widths_;
};

}  // namespace

std::string random_workflow_with_patterns(Random& random, bool is_elastic) {
  return WorkflowGenerator(random, is_elastic).write();
}

const char* random_further_need(Random& random) {
  constexpr std::array kNeeds{"gpus: 1",  "gpus: 1",  "nodes: 2", "nodes: 1",
                              "nodes: 1", "nodes: 1", "nodes: 1"};
  return kNeeds.at(random.below(kNeeds.size()));
}

std::string_view sub_workflow() { return kSubWorkflow; }

bool is_declined(const wire::StartTask& order) {
  const std::string& condition = order.condition();
  // Two branches of one choice differ only in their names' first letter.
  const bool is_odd = std::hash<std::string>()(order.name().substr(1)) % 2 == 1;
  return !condition.empty() && is_odd == (condition == "even");
}

void report_outcome(const wire::StartTask& order, const Disk& disk, wire::AttemptReport& report) {
  const bool repeats = !order.until().empty() && order.iteration() < std::stoul(order.until());
  set_outcome(*report.mutable_ended(), repeats ? Outcome::again : Outcome::success);
  if (is_declined(order)) return set_outcome(*report.mutable_ended(), Outcome::declined);
  if (order.sources().empty() || (!order.until().empty() && !repeats)) return;
  set_outcome(*report.mutable_ended(), Outcome::has_read);
  const wire::StartTask::Source& source = order.sources(0);
  std::string& content = *report.add_expansion_input();
  if (!source.is_glob()) content = kSubWorkflow;
  for (const std::string& match :
       source.is_glob() ? disk.matches_of(source.path()) : std::vector<std::string>())
    content += match + '\0';
}

}  // namespace weft::test
