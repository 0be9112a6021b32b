#pragma once

#include "weft/base/input_error.hpp"
#include "weft/status/run_status.hpp"

// Turns a record's numbers into the model's values. Each function throws an InputError for an impossible one.
namespace weft::journal {

inline void require_fit(bool fits) {
  if (!fits) throw InputError("a record does not fit the ones before it");
}

template <class Id, class T>
Id id_in(const IdVector<Id, T>& items, std::uint32_t index) {
  require_fit(items.contains(Id{index}));
  return Id{index};
}

/// Records use the latest coordinator's numbers for tasks, which leave out the tasks that were up to date.
inline TaskId task_numbered(std::uint32_t number, const RunStatus& status) {
  return status.tasks_of_epoch[id_in(status.tasks_of_epoch, number)];
}

/// A record may name a node that stands for those of further jobs once a job has started there.
inline NodeId node_numbered(std::uint32_t number, const RunStatus& status) {
  const std::optional<NodeId> host = status.nodes_of_epoch[id_in(status.nodes_of_epoch, number)].host;
  require_fit(host.has_value());
  return host.value_or(NodeId{});
}

template <class Enum>
Enum enum_up_to(Enum last, std::uint32_t number) {
  require_fit(number <= static_cast<std::uint32_t>(last));
  return static_cast<Enum>(number);
}

}  // namespace weft::journal
