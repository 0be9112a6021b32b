#include "cli/flags/objective_flags.hpp"

#include "cli/flags/flag_values.hpp"

namespace weft::cli {
namespace {

template <class Parse>
auto limit_change(const std::string& typed, const Parse& parse) {
  using Change = app::LimitChange<decltype(parse())>;
  if (typed.empty()) return Change{};
  return typed == "none" ? Change::remove() : Change::set_to(parse());
}

}  // namespace

void ObjectiveFlags::declare_objectives(Flags& flags) {
  flags.option("--deadline", "TIME", deadline,
               "Take the cheapest plan that ends within this time, such as 2h");
  flags.option("--max-cost", "COST", max_cost,
               "Take the fastest plan that costs no more; with a deadline, the cheapest");
  flags.option("--min-reliability", "CHANCE", min_reliability,
               "Take a plan on which no node fails with at least this chance, such as 0.99");
  refuse_empty_objectives(flags);
}

void refuse_empty_objectives(Flags& flags) {
  for (const char* name : kObjectiveFlags) flags.refuse_empty(std::string("--") + name);
}

app::ObjectiveChanges ObjectiveFlags::objective_changes() const {
  return {limit_change(deadline, [&] { return parse_flag_duration("--deadline", deadline); }),
          limit_change(max_cost, [&] { return parse_flag_number("--max-cost", max_cost, 0, 1e15); }),
          limit_change(min_reliability,
                       [&] { return parse_flag_number("--min-reliability", min_reliability, 0, 1); })};
}

}  // namespace weft::cli
