#include "runtime/journal/shapes.hpp"

#include "base/text.hpp"
#include "runtime/journal/fitting.hpp"

namespace weft::journal {
namespace {

// A field that reports plan with has a line in each of these two. Its default must be stored as zero or be
// left unset, because that is what older journals have for it.

void store_step(const Step& step, Shape::Step& stored) {
  stored.set_name(step.name);
  stored.set_cores(step.needs.cores);
  stored.set_memory_bytes(step.needs.memory.count);
  stored.set_gpus(step.needs.gpus);
  stored.set_nodes(step.nodes);
  stored.set_constraint(to_text(step.constraint));
  stored.set_most_at_once(step.rules().most_at_once.value_or(0));
}

Step load_step(const Shape::Step& stored) {
  Step step{.name = stored.name()};
  step.needs.cores = stored.cores();
  step.needs.memory = {stored.memory_bytes()};
  step.needs.gpus = stored.gpus();
  step.nodes = stored.nodes();
  step.constraint.any_will_do = stored.constraint().find('|') != std::string::npos;
  step.constraint.features = split(stored.constraint(), step.constraint.any_will_do ? '|' : '&');
  step.unusual_rules = RunShape::throttle(step.name, stored.most_at_once());
  return step;
}

}  // namespace

Record shape_record(const Workflow& whole, const RunStatus& status) {
  const RunShape shape = RunShape::of(whole, status.shape.extent());
  Record record;
  record.set_time((status.elapsed - status.epoch_start).count());
  Shape& stored = *record.mutable_shape();
  for (const Step& step : shape.steps) store_step(step, *stored.add_steps());
  for (const StepId step : shape.tasks) stored.add_steps_of_tasks(index_of(step));
  stored.set_join_count(static_cast<std::uint32_t>(shape.join_count));
  for (const RunShape::Link& link : shape.links) {
    stored.add_parents(index_of(link.parent));
    stored.add_children(index_of(link.child));
    stored.add_bytes(link.bytes);
  }
  return record;
}

void apply_shape(const Shape& stored, RunStatus& status) {
  RunShape& shape = status.shape;
  for (const Shape::Step& step : stored.steps()) shape.steps.add(load_step(step));
  for (const std::uint32_t step : stored.steps_of_tasks()) shape.tasks.add(id_in(shape.steps, step));
  require_fit(stored.children_size() == stored.parents_size() &&
              stored.bytes_size() == stored.parents_size() && stored.join_count() >= shape.join_count &&
              stored.join_count() <= shape.join_count + stored.parents_size());
  shape.join_count = stored.join_count();
  const auto vertex = [&](std::uint32_t number) {
    require_fit(number < shape.tasks.size() || number - RunShape::kFirstJoin < shape.join_count);
    return TaskId{number};
  };
  for (int link = 0; link < stored.parents_size(); ++link)
    shape.links.push_back({vertex(stored.parents(link)), vertex(stored.children(link)), stored.bytes(link)});
}

}  // namespace weft::journal
