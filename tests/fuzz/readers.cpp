#include "tests/fuzz/readers.hpp"

#include <cmath>
#include <map>

#include "formats/readers.hpp"
#include "tests/fuzz/run_readers.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"
#include "weft/formats/yaml_writer.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

/// A few bytes can ask for millions of tasks, which would only slow the fuzzer.
constexpr std::size_t kMostPlanned = 200;

Workflow any_workflow(std::string_view bytes, const std::string& source) {
  return parse_workflow(bytes, source, "/study", [](const std::string&) { return std::nullopt; });
}

void require_plan(const Workflow& workflow, const Platform& platform) {
  if (workflow.tasks.size() > kMostPlanned || platform.nodes.size() > kMostPlanned) return;
  const Plan plan = make_plan(Costs(workflow, platform, CostModel::classic), {.evaluations = 4});
  if (!std::isfinite(plan.makespan.count())) throw std::logic_error("the makespan is not finite");
}

void exercise(const Workflow& workflow) {
  static const Platform kNodes =
      parse_platform("nodes: {n1: {cores: 3, gpus: 1, features: a}, n2: {speed: 2}}", "nodes");
  if (workflow.is_trace) {
    const std::string yaml = to_yaml(workflow);
    try {
      if (any_workflow(yaml, "converted").graph.dependency_count() != workflow.graph.dependency_count())
        throw InputError("other edges");
    } catch (const InputError& mistake) {
      throw std::logic_error(std::string("its YAML does not read back: ") + mistake.what());
    }
  }
  require_plan(workflow, kNodes);
}

void exercise(const Platform& platform) {
  static const Workflow kPair = any_workflow("digraph { a -> {b c} [size=1000] }", "pair");
  require_plan(kPair, platform);
}

template <auto kParse>
void read_with(std::string_view bytes) {
  exercise(kParse(bytes, "input"));
}

}  // namespace

void exercise_reader(std::string_view reader, std::string_view bytes) try {
  static const std::map<std::string_view, void (*)(std::string_view)> kReaders{
      {"workflow", read_with<any_workflow>},
      {"platform", read_with<parse_platform>},
      {"dax", read_with<formats::parse_dax>},
      {"pegasus", read_with<formats::parse_pegasus_text>},
      {"wfformat", read_with<formats::parse_wfformat>},
      {"dot", read_with<formats::parse_dot>},
      {"simgrid", read_with<formats::parse_simgrid>},
      {"journal", read_journal},
      {"messages", read_messages}};
  kReaders.at(reader)(bytes);
} catch (const InputError&) {
  return;
}

}  // namespace weft::test
