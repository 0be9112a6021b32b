#include <iostream>

#include <weft/formats/formats.hpp>
#include <weft/search/planner.hpp>

int main(int count, char** files) try {
  if (count != 3) throw std::invalid_argument("usage: makespan WORKFLOW PLATFORM");
  const weft::Workflow workflow = weft::read_workflow(files[1]);
  const weft::Platform platform = weft::read_platform(files[2]);
  const weft::Plan plan = weft::make_plan(weft::Costs(workflow, platform), {.algorithm = "peft"});
  std::cout << "makespan " << weft::to_text(plan.makespan) << '\n';
} catch (const std::exception& mistake) {
  std::cerr << mistake.what() << '\n';
  return 2;
}
