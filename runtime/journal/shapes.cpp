#include "runtime/journal/shapes.hpp"

#include "runtime/journal/fitting.hpp"

namespace weft::journal {

Record shape_record(const Workflow& whole, const RunStatus& status) {
  const RunShape shape = RunShape::of(whole, status.shape.extent());
  Record record;
  record.set_time((status.elapsed - status.epoch_start).count());
  Shape& stored = *record.mutable_shape();
  for (const RunShape::OfStep& step : shape.steps) {
    Shape::Step& entry = *stored.add_steps();
    entry.set_name(step.name);
    entry.set_cores(step.needs.cores);
    entry.set_memory_bytes(step.needs.memory.count);
    entry.set_gpus(step.needs.gpus);
    entry.set_nodes(step.nodes);
    entry.set_constraint(step.constraint);
    entry.set_most_at_once(step.most_at_once);
  }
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
  for (const Shape::Step& step : stored.steps())
    shape.steps.add({step.name(),
                     {step.cores(), {step.memory_bytes()}, step.gpus()},
                     step.nodes(),
                     step.constraint(),
                     step.most_at_once()});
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
