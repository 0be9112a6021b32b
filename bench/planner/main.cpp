#include <cstdio>
#include <map>

#include <fmt/core.h>

#include "bench/planner/benchmarks.hpp"
#include "weft/formats/formats.hpp"

int main(int count, char** arguments) try {
  using namespace weft::bench;
  const std::string_view name = count == 2 ? arguments[1] : "";
  const auto corpus = weft::environment_variable("WEFT_CORPUS");
  const std::map<std::string_view, void (*)(const std::filesystem::path&)> on_corpus{
      {"quality", measure_quality},
      {"grouping", measure_grouping},
      {"speed", measure_speed},
      {"adapting", measure_adapting},
      {"elastic", measure_elastic}};
  if (name == "layered") {
    measure_layered();
  } else if (name == "scaling") {
    measure_scaling();
  } else if (!on_corpus.contains(name)) {
    throw std::invalid_argument(
        "usage: planner_bench quality|grouping|layered|speed|scaling|adapting|elastic");
  } else if (corpus) {
    on_corpus.at(name)(*corpus);
  } else {
    fmt::print("{}: skipped, as WEFT_CORPUS is not set\n", name);
  }
  return 0;
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
