#include "planner/tradeoff/rental_list_scheduler.hpp"

namespace weft {

void RentalListScheduler::find_traffic(std::size_t task, const Genes& genes, double price_of_risk) {
  traffic_.assign(rental_->costs().network().zone_count(), {});
  for (const Rental::Dependency& dependency : rental_->parents(task)) {
    const std::size_t sender = genes[dependency.other];
    const Wire* wires = rental_->wires_of(sender);
    const double departure = ends_[dependency.other] + rental_->departures()[dependency.number];
    const double price = (rental_->quotes(dependency.other)[sender].price_per_hour / kHour.count()) +
                         (price_of_risk * rental_->machines()[sender].failures_per_second);
    for (std::size_t zone = 0; zone < traffic_.size(); ++zone) {
      Traffic& traffic = traffic_[zone];
      const double time = wires[zone].time_for(dependency.payload).count();
      if (dependency.payload.files > 0) traffic.first_input = std::min(traffic.first_input, departure);
      traffic.last_input = std::max(traffic.last_input, departure + time);
      traffic.senders_cost += price * time;
    }
  }
  for (const Rental::Dependency& dependency : rental_->children(task)) {
    const Wire* wires = rental_->wires_of(genes[dependency.other]);
    for (std::size_t zone = 0; zone < traffic_.size(); ++zone)
      traffic_[zone].sending += wires[zone].time_for(dependency.payload).count();
  }
}

std::size_t RentalListScheduler::best_machine(std::size_t task, std::size_t current, const Prices& prices) {
  const std::span<const Rental::Quote> quotes = rental_->quotes(task);
  const double current_sending = traffic_[rental_->machines()[current].zone].sending;
  std::size_t best = current;
  std::pair least(kNever.count(), kNever.count());
  for (std::size_t index = 0; index < quotes.size(); ++index) {
    const Rental::Quote& quote = quotes[index];
    if (quote.run_time == kNever.count()) continue;
    const Rental::Machine& machine = rental_->machines()[index];
    const Traffic& traffic = traffic_[machine.zone];
    const double start =
        machine.is_rented ? traffic.last_input : std::max(traffic.last_input, rental_->room_at(task, index));
    const double end = start + quote.run_time;
    const double rent =
        machine.is_rented ? end + traffic.sending - std::min(traffic.first_input, start) : quote.run_time;
    // Slower sending delays the children just as a later end would.
    const double effective_end = end + traffic.sending - current_sending;
    const std::pair value(std::max(effective_end - prices.due[task], 0.0),
                          (quote.price_per_hour * machine.billing.hours_for(Seconds(rent))) +
                              traffic.senders_cost + (prices.of_risk * machine.failures_per_second * rent) +
                              (prices.of_delay[task] * effective_end));
    if (value >= least) continue;
    std::tie(best, least, ends_[task]) = std::tuple(index, value, end);
  }
  return best;
}

void RentalListScheduler::reschedule(Genes& genes, const Prices& prices) {
  rental_->clear_nodes();
  for (std::size_t task = 0; task < genes.size(); ++task) {
    find_traffic(task, genes, prices.of_risk);
    genes[task] = as_gene(best_machine(task, genes[task], prices));
    if (!rental_->machines()[genes[task]].is_rented) rental_->occupy(task, genes[task], ends_[task]);
  }
}

std::vector<double> RentalListScheduler::tails(const Genes& genes) const {
  std::vector<double> tails(genes.size());
  for (std::size_t task = genes.size(); task-- > 0;) {
    for (const Rental::Dependency& dependency : rental_->children(task)) {
      const Rental::Lease& child = rental_->leases()[dependency.other];
      tails[task] = std::max(tails[task], lag(dependency, genes[task], genes[dependency.other]) + child.end -
                                              child.start + tails[dependency.other]);
    }
  }
  return tails;
}

std::vector<double> RentalListScheduler::criticality(const Genes& genes, double smoothing) const {
  // The weight of the paths that end with each task, where one that is as long as any counts as 1.
  std::vector<double> paths(genes.size());
  std::vector<double> through(rental_->dependency_count());
  const std::vector<Rental::Lease>& leases = rental_->leases();
  double makespan = 0;
  for (std::size_t task = 0; task < genes.size(); ++task) {
    for (const Rental::Dependency& dependency : rental_->parents(task)) {
      const double spare = leases[task].start - leases[dependency.other].end -
                           lag(dependency, genes[dependency.other], genes[task]);
      paths[task] += through[dependency.number] = paths[dependency.other] * std::exp(-spare / smoothing);
    }
    // Without the clamp, the path counts of a deep graph would overflow.
    paths[task] = rental_->parents(task).empty() ? 1 : std::clamp(paths[task], 1e-100, 1e100);
    makespan = std::max(makespan, leases[task].end);
  }

  std::vector<double> shares(genes.size());
  double total = 0;
  for (std::size_t task = 0; task < genes.size(); ++task) {
    if (rental_->children(task).empty())
      total += shares[task] = paths[task] * std::exp((leases[task].end - makespan) / smoothing);
  }
  for (double& share : shares) share /= std::max(total, 1e-100);
  for (std::size_t task = genes.size(); task-- > 0;) {
    double inflow = 1e-100;
    for (const Rental::Dependency& dependency : rental_->parents(task)) inflow += through[dependency.number];
    for (const Rental::Dependency& dependency : rental_->parents(task))
      shares[dependency.other] += shares[task] * through[dependency.number] / inflow;
  }
  return shares;
}

}  // namespace weft
