#include <algorithm>
#include <array>
#include <functional>

#include <fcntl.h>
#include <fmt/format.h>

#include "base/os/process.hpp"
#include "base/os/stopwatch.hpp"
#include "bench/planner/benchmarks.hpp"
#include "tests/oracle/layered_graph.hpp"

namespace weft::bench {
namespace {

constexpr std::array kSizes{10'000, 100'000, 1'000'000};

struct Usage {
  double seconds = 0;
  double megabytes = 0;
};

/// The whole command's time, or the planning time if it prints one. GNU time measures the memory, since a
/// child of this process would inherit its peak.
Usage usage_of(const os::Arguments& arguments, const os::Path& folder) {
  os::Arguments command{"time", "--format=%M", "--output=peak", WEFT_PROGRAM};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const os::Fd output = os::open_file(folder / "output", O_WRONLY | O_CREAT | O_TRUNC);
  const os::Stopwatch watch;
  const int code =
      os::wait_for(os::spawn(command, {.folder = folder, .output = output.get(), .errors = output.get()}))
          .code;
  Usage usage{.seconds = watch.elapsed().count()};
  const std::string start = os::read_file(folder / "output", 1000);
  if (code != 0) throw std::runtime_error(start);
  constexpr std::string_view kKey = "\"planning_seconds\":";
  if (const std::size_t key = start.find(kKey); key != std::string::npos)
    usage.seconds = std::stod(start.substr(key + kKey.size()));
  usage.megabytes = std::stod(os::read_file(folder / "peak")) * 1024 / 1e6;
  return usage;
}

void print_growth(std::string_view label, const std::function<os::Arguments(std::string)>& command_for,
                  const os::Path& folder) {
  constexpr int kRepeats = 3;
  std::array<std::array<Usage, kRepeats>, kSizes.size()> runs{};
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (std::size_t size = 0; size < kSizes.size(); ++size)
      runs[size][repeat] = usage_of(command_for(fmt::format("{}.yaml", kSizes[size])), folder);
  }
  for (auto& repeats : runs) std::ranges::sort(repeats, {}, &Usage::seconds);
  const auto [small, middle, large] =
      std::array{runs[0][kRepeats / 2], runs[1][kRepeats / 2], runs[2][kRepeats / 2]};
  fmt::print("scaling, {:14} time x{:4.1f} x{:4.1f} to {:5.2f} s   memory x{:4.1f} x{:4.1f} to {:4.0f} MB\n",
             label, middle.seconds / small.seconds, large.seconds / middle.seconds, large.seconds,
             middle.megabytes / small.megabytes, large.megabytes / middle.megabytes, large.megabytes);
}

std::string two_sweeps(int tasks) {
  return fmt::format(
      "defaults: {{run: x, foreach: {{i: 1..{}}}}}\ntasks:\n"
      "  first: {{estimate: 10, outputs: {{out/$i: 1kB}}}}\n  second: {{estimate: 20, after: first, inputs: "
      "[out/*]}}\n",
      tasks / 2);
}

}  // namespace

void measure_scaling() {
  const os::PrivateFolder scratch(std::filesystem::temp_directory_path());
  std::string platform = "nodes:\n";
  for (int node = 0; node < 64; ++node)
    platform += fmt::format("  n{}: {{cores: 32, speed: {}}}\n", node, 1 + (node / 64.0));
  os::replace_file(scratch.path() / "nodes.yaml", platform);

  const std::array<std::pair<std::string_view, std::string (*)(int)>, 3> shapes{{
      {"wide",
       [](int tasks) { return plain::LayeredGraph{.tasks = tasks, .width = tasks / 4}.workflow_yaml(); }},
      {"deep", [](int tasks) { return plain::LayeredGraph{.tasks = tasks, .width = 10}.workflow_yaml(); }},
      {"sweeps", two_sweeps},
  }};
  for (const auto& [shape, yaml_for] : shapes) {
    for (const int size : kSizes)
      os::replace_file(scratch.path() / fmt::format("{}.yaml", size), yaml_for(size));
    print_growth(
        fmt::format("{} check", shape),
        [](std::string file) { return os::Arguments{"check", std::move(file)}; }, scratch.path());
    for (const char* algorithm : {"heft", "peft", "peftc", "copeft"}) {
      const auto plan = [&](std::string file) {
        return os::Arguments{
            "plan",        std::move(file), "--platform=nodes.yaml", "--model=classic", "--json",
            "--algorithm", algorithm};
      };
      print_growth(fmt::format("{} {}", shape, algorithm), plan, scratch.path());
    }
  }
}

}  // namespace weft::bench
