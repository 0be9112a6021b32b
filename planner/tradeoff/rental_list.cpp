#include "planner/tradeoff/rental_list.hpp"

namespace weft {

void RentalLister::find_traffic(std::size_t task, const Genes& genes, double price_of_risk) {
  traffic_.assign(rental_->costs().network().zone_count(), {});
  for (const Rental::Tie& tie : rental_->parents(task)) {
    const std::size_t sender = genes[tie.other];
    const Wire* wires = rental_->wires_of(sender);
    const double departure = ends_[tie.other] + rental_->departures()[tie.number];
    const double price = (rental_->quotes(tie.other)[sender].price_per_hour / kHour.count()) +
                         (price_of_risk * rental_->machines()[sender].failures_per_second);
    for (std::size_t zone = 0; zone < traffic_.size(); ++zone) {
      Traffic& traffic = traffic_[zone];
      const double time = wires[zone].time_for(tie.payload).count();
      if (tie.payload.files > 0) traffic.first_input = std::min(traffic.first_input, departure);
      traffic.last_input = std::max(traffic.last_input, departure + time);
      traffic.senders_cost += price * time;
    }
  }
  for (const Rental::Tie& tie : rental_->children(task)) {
    const Wire* wires = rental_->wires_of(genes[tie.other]);
    for (std::size_t zone = 0; zone < traffic_.size(); ++zone)
      traffic_[zone].sending += wires[zone].time_for(tie.payload).count();
  }
}

std::size_t RentalLister::best_machine(std::size_t task, std::size_t present, const Prices& prices) {
  const std::span<const Rental::Quote> quotes = rental_->quotes(task);
  const double present_sending = traffic_[rental_->machines()[present].zone].sending;
  std::size_t best = present;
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
    // Slower sending delays its children as a later end would.
    const double felt_end = end + traffic.sending - present_sending;
    const std::pair value(std::max(felt_end - prices.due[task], 0.0),
                          (quote.price_per_hour * machine.billing.hours_for(Seconds(rent))) +
                              traffic.senders_cost + (prices.of_risk * machine.failures_per_second * rent) +
                              (prices.of_delay[task] * felt_end));
    if (value >= least) continue;
    std::tie(best, least, ends_[task]) = std::tuple(index, value, end);
  }
  return best;
}

void RentalLister::revise(Genes& genes, const Prices& prices) {
  rental_->clear_nodes();
  for (std::size_t task = 0; task < genes.size(); ++task) {
    find_traffic(task, genes, prices.of_risk);
    genes[task] = as_gene(best_machine(task, genes[task], prices));
    if (!rental_->machines()[genes[task]].is_rented) rental_->occupy(task, genes[task], ends_[task]);
  }
}

std::vector<double> RentalLister::tails(const Genes& genes) const {
  std::vector<double> tails(genes.size());
  for (std::size_t task = genes.size(); task-- > 0;) {
    for (const Rental::Tie& tie : rental_->children(task)) {
      const Rental::Stay& child = rental_->stays()[tie.other];
      tails[task] = std::max(
          tails[task], lag(tie, genes[task], genes[tie.other]) + child.end - child.start + tails[tie.other]);
    }
  }
  return tails;
}

std::vector<double> RentalLister::criticality(const Genes& genes, double blur) const {
  // The weight of the paths that end with each task, where one that is as long as any counts as 1.
  std::vector<double> paths(genes.size());
  std::vector<double> through(rental_->tie_count());
  const std::vector<Rental::Stay>& stays = rental_->stays();
  double makespan = 0;
  for (std::size_t task = 0; task < genes.size(); ++task) {
    for (const Rental::Tie& tie : rental_->parents(task)) {
      const double spare = stays[task].start - stays[tie.other].end - lag(tie, genes[tie.other], genes[task]);
      paths[task] += through[tie.number] = paths[tie.other] * std::exp(-spare / blur);
    }
    // Beyond these, a deep graph's counts would overflow.
    paths[task] = rental_->parents(task).empty() ? 1 : std::clamp(paths[task], 1e-100, 1e100);
    makespan = std::max(makespan, stays[task].end);
  }

  std::vector<double> shares(genes.size());
  double total = 0;
  for (std::size_t task = 0; task < genes.size(); ++task) {
    if (rental_->children(task).empty())
      total += shares[task] = paths[task] * std::exp((stays[task].end - makespan) / blur);
  }
  for (double& share : shares) share /= std::max(total, 1e-100);
  for (std::size_t task = genes.size(); task-- > 0;) {
    double inflow = 1e-100;
    for (const Rental::Tie& tie : rental_->parents(task)) inflow += through[tie.number];
    for (const Rental::Tie& tie : rental_->parents(task))
      shares[tie.other] += shares[task] * through[tie.number] / inflow;
  }
  return shares;
}

}  // namespace weft
