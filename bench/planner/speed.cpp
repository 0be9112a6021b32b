#include <algorithm>

#include <fmt/core.h>

#include "base/os/stopwatch.hpp"
#include "bench/planner/benchmarks.hpp"
#include "tests/oracle/plain_schedulers.hpp"
#include "weft/formats/formats.hpp"
#include "weft/search/planner.hpp"

namespace weft::bench {
namespace {

struct Timings {
  std::vector<double> milliseconds;
  double makespan = 0;

  template <class Schedule>
  void add(Schedule schedule) {
    const os::Stopwatch watch;
    makespan = schedule();
    milliseconds.push_back(1000 * watch.elapsed().count());
  }
  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

}  // namespace

void measure_speed(const std::filesystem::path& corpus) {
  constexpr int kRepeats = 501;
  const Workflow workflow = read_workflow(corpus / "dax/Montage_1000.xml");
  const Platform platform = read_platform(corpus / "plan-quality/sixteen.yaml");
  const Costs costs(workflow, platform, CostModel::classic);
  for (const auto& pair : {std::pair("heft", &plain::heft), std::pair("peft", &plain::peft)}) {
    Timings ours;
    Timings baseline;
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      ours.add([&] {
        return make_plan(Costs(workflow, platform, CostModel::classic), {pair.first}).makespan.count();
      });
      baseline.add([&] { return pair.second(plain::Problem(costs)).makespan(); });
    }
    fmt::print("speed, {}: weft {:.3f} ms, textbook {:.3f} ms, ratio {:.1f}; makespans {:.3f} and {:.3f}\n",
               pair.first, ours.median(), baseline.median(), baseline.median() / ours.median(), ours.makespan,
               baseline.makespan);
  }
}

}  // namespace weft::bench
