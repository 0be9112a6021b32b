#include "formats/batch/requests.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "formats/syntax/slurm_values.hpp"

namespace weft::formats {

namespace {

int within_limit(std::int64_t count) {
  return static_cast<int>(std::min<std::int64_t>(count, limits::kCores));
}

class RequestReader {
 public:
  explicit RequestReader(const Directives& directives) : directives_(&directives) {}

  Requests read() && {
    read_cores_and_memory();
    read_gpus();
    read_ranks();
    const int per_node = shape().ranks_per_node(shape().fewest_nodes);
    for (const Gres& gres : per_rank_) add_resource(gres, gres.count * per_node);
    for (const Gres& licence : directives_->parse("licenses", parse_licences).value_or(std::vector<Gres>()))
      add_resource(licence, licence.count);
    return std::move(requests_);
  }

 private:
  static std::vector<Gres> parse_licences(const std::string& text) {
    if (text.find('|') != std::string::npos) throw InputError("weft cannot choose among licences; name one");
    return parse_gres_list(text);
  }

  JobShape& shape() { return requests_.shape; }
  std::optional<int> count(const std::string& name) const { return directives_->parse(name, parse_positive); }
  Bytes memory(const std::string& name) const {
    return directives_->parse(name, parse_slurm_memory).value_or(Bytes{});
  }

  void add_resource(const Gres& gres, std::int64_t amount) {
    if (amount > 0 && std::ranges::count(requests_.resources, gres.full_name(), &ResourceNeed::name) == 0)
      requests_.resources.push_back({gres.full_name(), amount});
  }

  /// Counts the GPUs in an option's list, and notes their type. `on_other` gets the other entries.
  template <class OnOther>
  int gpus_in(const std::string& name, const std::string& prefix, OnOther on_other) {
    const auto parse = [&](const std::string& text) {
      std::vector<Gres> list = parse_gres_list(prefix + text);
      if (std::ranges::count(list, "gpu", &Gres::name) > 1 || (!prefix.empty() && list.size() > 1))
        throw InputError("a task can have only one type of GPU");
      return list;
    };
    int gpus = 0;
    for (const Gres& gres : directives_->parse(name, parse).value_or(std::vector<Gres>())) {
      if (gres.name != "gpu") on_other(gres);
      if (gres.name == "gpu") gpus = within_limit(gres.count);
      if (gres.name == "gpu" && !gres.type.empty()) add_resource(gres, std::min(gpus, 1));
    }
    return gpus;
  }

  int gpus_in(const std::string& name) {
    return gpus_in(name, "gpu:", [](const Gres&) {});
  }

  void read_cores_and_memory() {
    shape().cores_per_rank = count("cpus-per-task").value_or(0);
    shape().cores_per_gpu = count("cpus-per-gpu").value_or(0);
    shape().least_cores = count("mincpus").value_or(1);
    shape().overcommits = directives_->has("overcommit");
    shape().memory_per_node = memory("mem");
    shape().memory_per_core = memory("mem-per-cpu");
    shape().memory_per_gpu = memory("mem-per-gpu");
    shape().takes_all_memory = directives_->has("mem") && memory("mem").count == 0;
  }

  void read_gpus() {
    const int sockets = count("sockets-per-node").value_or(1);
    shape().gpus = gpus_in("gpus");
    shape().gpus_per_node = std::max(
        {gpus_in("gres", "", [&](const Gres& gres) { add_resource(gres, gres.count); }),
         gpus_in("gpus-per-node"), within_limit(std::int64_t{sockets} * gpus_in("gpus-per-socket"))});
    shape().gpus_per_rank =
        std::max(gpus_in("gpus-per-task"), gpus_in("tres-per-task", "", [&](const Gres& gres) {
                   if (gres.name == "cpu") shape().cores_per_rank = within_limit(gres.count);
                   if (gres.name != "cpu") per_rank_.push_back(gres);
                 }));
  }

  /// Gives --ntasks, or what other options make of it.
  std::optional<int> stated_ranks(int nodes) {
    const auto ranks = count("ntasks");
    const auto per_gpu = count("ntasks-per-gpu");
    const std::int64_t gpus =
        std::max<std::int64_t>(shape().gpus, std::int64_t{shape().gpus_per_node} * nodes);
    if (per_gpu && ranks && gpus == 0) shape().gpus = (*ranks + *per_gpu - 1) / *per_gpu;
    if (ranks || gpus == 0) return ranks;
    if (per_gpu) return within_limit(gpus * *per_gpu);
    if (shape().gpus > 0 && shape().gpus_per_rank > 0)
      return std::max(shape().gpus / shape().gpus_per_rank, 1);
    return std::nullopt;
  }

  void read_ranks() {
    const auto per_node = count("ntasks-per-node");
    const auto range = directives_->parse("nodes", parse_node_range);
    const auto ranks = stated_ranks(range ? range->first : 1);
    int nodes = ranks && per_node ? (*ranks + *per_node - 1) / *per_node : 1;
    if (range) nodes = std::min(std::max(nodes, range->first), ranks.value_or(limits::kCores));
    shape().ranks = ranks.value_or(within_limit(std::int64_t{nodes} * per_node.value_or(1)));
    shape().fewest_nodes = nodes;
    shape().most_nodes = std::max(nodes, std::min(range ? range->second : shape().ranks, shape().ranks));
  }

  const Directives* directives_;
  Requests requests_;
  std::vector<Gres> per_rank_;
};

}  // namespace

Requests read_requests(const Directives& directives) { return RequestReader(directives).read(); }

}  // namespace weft::formats
