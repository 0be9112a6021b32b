#include "slurm/commands/job_limits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"

namespace weft::slurm {
namespace {

using Kind = Limit::Kind;
using Minutes = std::chrono::minutes;

constexpr auto kTresNames = std::to_array<std::pair<std::string_view, Tres>>({{"cpu", Tres::cpu},
                                                                              {"mem", Tres::memory},
                                                                              {"node", Tres::node},
                                                                              {"gres/gpu", Tres::gpu},
                                                                              {"billing", Tres::billing}});

/// One of the fields of a QOS or an association that set a limit.
struct Field {
  enum class Form : std::uint8_t { resources, time, running_jobs, submitted_jobs };

  std::string_view key;
  /// An admin sets it by this name.
  std::string_view name;
  Kind kind = Kind::most;
  Form form = Form::resources;
  /// Ended jobs have used up part of it.
  bool is_budget = false;
  /// LimitFactor multiplies it, if it is an association's.
  bool is_scaled = false;

  /// A group's limit holds for all below it. Slurm has copied any other into the user's own association.
  bool is_of_group() const { return key.starts_with("Grp"); }
};

constexpr auto kFields = std::to_array<Field>({
    {.key = "MaxTRESPJ", .name = "MaxTRESPerJob", .is_scaled = true},
    {"MaxTRESPN", "MaxTRESPerNode", Kind::most_per_node},
    {"MaxTRESPU", "MaxTRESPerUser"},
    {"MaxTRESPA", "MaxTRESPerAccount"},
    {.key = "GrpTRES", .name = "GrpTRES", .is_scaled = true},
    {"MinTRESPJ", "MinTRESPerJob", Kind::least},
    {"MaxWallPJ", "MaxWall", Kind::most_minutes, Field::Form::time},
    {"MaxTRESMinsPJ", "MaxTRESMinsPerJob", Kind::most_minutes},
    {"MaxTRESRunMinsPU", "MaxTRESRunMinsPerUser", Kind::most_minutes},
    {"MaxTRESRunMinsPA", "MaxTRESRunMinsPerAccount", Kind::most_minutes},
    {"GrpTRESRunMins", "GrpTRESRunMins", Kind::most_minutes},
    {"GrpTRESMins", "GrpTRESMins", Kind::most_minutes, Field::Form::resources, true},
    {"GrpWall", "GrpWall", Kind::most_minutes, Field::Form::time, true},
    {"MaxJobsPU", "MaxJobsPerUser", Kind::most, Field::Form::running_jobs},
    {"MaxJobsPA", "MaxJobsPerAccount", Kind::most, Field::Form::running_jobs},
    {"MaxJobs", "MaxJobs", Kind::most, Field::Form::running_jobs},
    {"GrpJobs", "GrpJobs", Kind::most, Field::Form::running_jobs},
    {"MaxSubmitJobsPU", "MaxSubmitJobsPerUser", Kind::most, Field::Form::submitted_jobs},
    {"MaxSubmitJobsPA", "MaxSubmitJobsPerAccount", Kind::most, Field::Form::submitted_jobs},
    {"MaxSubmitJobs", "MaxSubmitJobs", Kind::most, Field::Form::submitted_jobs},
    {"GrpSubmitJobs", "GrpSubmitJobs", Kind::most, Field::Form::submitted_jobs},
});

/// One resource's part of a field, such as `cpu=100(30)`.
struct Amount {
  Tres tres = Tres::job;
  std::string label;
  double limit = 0;
  double used = 0;
};

/// Gives nothing for `N` or no text, which mean no limit. Memory is in mebibytes, and time in minutes.
std::optional<Amount> amount_in(std::string_view text, Tres tres, std::string_view prefix) {
  constexpr std::string_view kUnits = "MGTP";
  const std::string_view limit = text.substr(0, text.find('('));
  std::string_view rest = limit;
  const std::optional<double> number = take_number(rest);
  if (!number) return std::nullopt;
  Amount amount{tres, fmt::format("{}{}", prefix, limit), *number};
  if (limit.find(':') != std::string_view::npos) {
    amount.limit = formats::parse_time_limit(limit).value_or(Seconds{0}) / Minutes(1);
  } else if (const std::size_t unit = kUnits.find(rest); !rest.empty() && unit != std::string_view::npos) {
    amount.limit *= std::pow(1024, unit);
  }
  rest = text.substr(std::min(limit.size() + 1, text.size()));
  amount.used = take_number(rest).value_or(0);
  return amount;
}

std::vector<Amount> amounts_in(std::string_view text, const Field& field) {
  std::vector<Amount> amounts;
  const auto add = [&](std::optional<Amount> amount) {
    if (amount) amounts.push_back(std::move(*amount));
  };
  if (field.form != Field::Form::resources) add(amount_in(text, Tres::job, ""));
  for (const std::string& entry : split(text, ',')) {
    for (const auto& [name, tres] : kTresNames) {
      const std::string prefix = fmt::format("{}=", name);
      if (entry.starts_with(prefix)) add(amount_in(entry.substr(prefix.size()), tres, prefix));
    }
  }
  return amounts;
}

bool has_flag(const AccountingRecord& qos, std::string_view flag) {
  return std::ranges::count(split(qos["Flags"], ','), flag) > 0;
}

double factor_in(std::string_view text) { return take_number(text).value_or(1); }

class Resolver {
 public:
  Resolver(const Partition& partition, const Accounting& accounting)
      : partition_(&partition),
        accounting_(&accounting),
        qos_{&accounting.partition_qos, &accounting.job_qos},
        limits_{.is_certain = accounting.is_certain, .tariff = partition.tariff} {
    if (has_flag(accounting.job_qos, "OverPartQOS")) std::swap(qos_[0], qos_[1]);
  }

  JobLimits resolve() && {
    add_access();
    add_partition();
    for (const Field& field : kFields) add_accounting(field);
    return std::move(limits_);
  }

 private:
  void add_of_partition(Kind kind, Tres tres, std::int64_t value, const std::string& setting) {
    limits_.all.push_back(
        {kind, tres, value, fmt::format("{} of partition '{}'", setting, partition_->name)});
  }

  /// Unless the site sets EnforcePartLimits, a job that the partition does not admit waits for ever.
  void add_access() {
    const auto check = [&](const Admitted& admitted, std::string_view what, const std::string& name) {
      if (name.empty() || admitted.admits(name)) return;
      add_of_partition(
          Kind::most, Tres::job, 0,
          fmt::format("{}{}={}", admitted.denies ? "Deny" : "Allow", what, fmt::join(admitted.names, ",")));
    };
    check(partition_->admitted_qos, "Qos", accounting_->charge.qos);
    // Newer releases also admit the accounts below one that is allowed, which may be hidden from us.
    const bool sees_root =
        !accounting_->associations.empty() && accounting_->associations.back()["Account"] == "root";
    const bool has_allowed_parent = std::ranges::any_of(
        accounting_->associations,
        [&](const AccountingRecord& one) { return partition_->admitted_accounts.admits(one["Account"]); });
    if (partition_->admitted_accounts.denies || (sees_root && !has_allowed_parent))
      check(partition_->admitted_accounts, "Accounts", accounting_->charge.account);
  }

  void add_partition() {
    const AccountingRecord& qos = accounting_->job_qos;
    if (partition_->max_time && !has_flag(qos, "PartitionTimeLimit")) {
      const std::int64_t minutes = std::chrono::ceil<Minutes>(*partition_->max_time).count();
      add_of_partition(Kind::most_minutes, Tres::job, minutes, fmt::format("MaxTime={}", minutes));
    }
    if (const auto most = partition_->max_nodes; most && !has_flag(qos, "PartitionMaxNodes"))
      add_of_partition(Kind::most, Tres::node, static_cast<std::int64_t>(*most),
                       fmt::format("MaxNodes={}", *most));
    if (const std::size_t least = partition_->min_nodes; least > 1 && !has_flag(qos, "PartitionMinNodes"))
      add_of_partition(Kind::least, Tres::node, static_cast<std::int64_t>(least),
                       fmt::format("MinNodes={}", least));
    if (const auto most = partition_->max_cores_per_node)
      add_of_partition(Kind::most_per_node, Tres::cpu, *most, fmt::format("MaxCPUsPerNode={}", *most));
    if (const auto memory = partition_->max_memory_per_node) {
      const std::int64_t most = JobSize::of(1, {.memory = *memory}).mebibytes;
      add_of_partition(Kind::most_per_node, Tres::memory, most, fmt::format("MaxMemPerNode={}", most));
    }
  }

  void add_accounting(const Field& field) {
    std::set<Tres> decided;
    for (const AccountingRecord* qos : qos_) {
      for (const Amount& amount : amounts_in((*qos)[field.key], field)) {
        // Without the flags, either QOS may come first.
        if (decided.insert(amount.tres).second || !accounting_->is_certain) add(field, amount, *qos);
      }
    }
    if (is_replaced_by_qos(field)) return;
    for (const AccountingRecord& association : accounting_->associations) {
      for (Amount amount : amounts_in(association[field.key], field)) {
        if (field.is_scaled) amount.limit *= limit_factor();
        if (!decided.contains(amount.tres)) add(field, amount, association);
      }
      if (!field.is_of_group()) break;
    }
  }

  /// An association's MaxJobs gives way to a QOS's limit for each user or each account.
  bool is_replaced_by_qos(const Field& field) const {
    return std::ranges::any_of(qos_, [&](const AccountingRecord* qos) {
      return amount_in((*qos)[fmt::format("{}PU", field.key)], Tres::job, "") ||
             amount_in((*qos)[fmt::format("{}PA", field.key)], Tres::job, "");
    });
  }

  double limit_factor() const {
    const double factor = factor_in((*qos_[(*qos_[0])["LimitFactor"].empty() ? 1 : 0])["LimitFactor"]);
    return factor > 0 ? factor : 1;
  }

  void add(const Field& field, const Amount& amount, const AccountingRecord& record) {
    Limit limit{field.kind, amount.tres, static_cast<std::int64_t>(amount.limit),
                fmt::format("{}={} of {}", field.name, amount.label, record.title),
                field.is_of_group() || field.key.ends_with("PU") || field.key.ends_with("PA")};
    if (field.form == Field::Form::running_jobs || field.form == Field::Form::submitted_jobs) {
      auto& tightest =
          field.form == Field::Form::running_jobs ? limits_.running_jobs : limits_.submitted_jobs;
      if (!tightest || limit.value < tightest->value) tightest = limit;
    }
    if (field.is_budget && !leave_what_remains(limit, amount.used)) return;
    if (field.kind == Kind::most_minutes && field.key != "MaxWallPJ" &&
        has_flag(accounting_->job_qos, "UsageFactorSafe")) {
      if (usage_factor() == 0) return;
      limit.value = static_cast<std::int64_t>(static_cast<double>(limit.value) / usage_factor());
    }
    limits_.all.push_back(std::move(limit));
  }

  /// Returns false if Slurm would start any job under this budget, and end it once that runs out.
  bool leave_what_remains(Limit& limit, double usage) const {
    const auto used = usage_factor() == 0 && limit.tres != Tres::job ? 0 : static_cast<std::int64_t>(usage);
    if (!accounting_->is_safe && used < limit.value)
      return has_flag(*qos_[0], "DenyOnLimit") || has_flag(*qos_[1], "DenyOnLimit");
    limit.value = std::max<std::int64_t>(limit.value - used, 0);
    if (used > 0) limit.name += fmt::format(", of which {} minutes are left", limit.value);
    return true;
  }

  double usage_factor() const { return factor_in(accounting_->job_qos["UsageFactor"]); }

  const Partition* partition_;
  const Accounting* accounting_;
  /// The first takes precedence.
  std::array<const AccountingRecord*, 2> qos_;
  JobLimits limits_;
};

std::int64_t billing_of(const JobSize& size, const Tariff& tariff) {
  const auto times = [](double weight, std::int64_t count) { return weight * static_cast<double>(count); };
  const double nodes = times(tariff.per_node, size.nodes);
  const double cpus = times(tariff.per_core, size.cpus);
  const double memory = times(tariff.per_gibibyte / 1024, size.mebibytes);
  const double gpus = times(tariff.per_gpu, size.gpus);
  return static_cast<std::int64_t>(tariff.counts_largest ? std::max({nodes, cpus, memory, gpus})
                                                         : cpus + memory + nodes + gpus);
}

std::int64_t count_of(Tres tres, const JobSize& size, const Tariff& tariff) {
  switch (tres) {
    case Tres::cpu:
      return size.cpus;
    case Tres::memory:
      return size.mebibytes;
    case Tres::node:
      return size.nodes;
    case Tres::gpu:
      return size.gpus;
    case Tres::billing:
      return billing_of(size, tariff);
    case Tres::job:
      break;
  }
  return 1;
}

}  // namespace

JobSize JobSize::of(std::size_t nodes, const Resources& each) {
  JobSize size;
  while (std::cmp_less(size.nodes, nodes)) size.add_node(each);
  return size;
}

void JobSize::add_node(const Resources& part) {
  const std::int64_t mebibyte = Bytes::mebibytes(1).count;
  ++nodes;
  cpus += part.cores;
  gpus += part.gpus;
  if (part.memory != kUnlimitedMemory) mebibytes += (part.memory.count + mebibyte - 1) / mebibyte;
}

JobLimits JobLimits::read(const Partition& partition, const Charge& charge) {
  return resolve(partition, Accounting::find(AccountingTexts::read(), charge, partition.name, partition.qos));
}

JobLimits JobLimits::resolve(const Partition& partition, const Accounting& accounting) {
  return Resolver(partition, accounting).resolve();
}

bool JobLimits::breaks(const Limit& limit, const JobSize& size, std::optional<Seconds> time) const {
  const std::int64_t count = count_of(limit.tres, size, tariff);
  switch (limit.kind) {
    case Kind::most:
      return count > limit.value;
    case Kind::most_per_node:
      return count / std::max<std::int64_t>(size.nodes, 1) > limit.value;
    case Kind::least:
      return count < limit.value;
    case Kind::most_minutes:
      break;
  }
  return count > 0 && std::chrono::ceil<Minutes>(time.value_or(Minutes(1))).count() > limit.value / count;
}

const Limit* JobLimits::broken_by(const JobSize& size, std::optional<Seconds> time) const {
  const auto broken =
      std::ranges::find_if(all, [&](const Limit& limit) { return breaks(limit, size, time); });
  return broken == all.end() ? nullptr : &*broken;
}

const Limit* JobLimits::exceeded_by(const JobSize& size, std::optional<Seconds> time) const {
  const auto broken = std::ranges::find_if(
      all, [&](const Limit& limit) { return limit.kind != Kind::least && breaks(limit, size, time); });
  return broken == all.end() ? nullptr : &*broken;
}

const Limit* JobLimits::limit_on_time(const JobSize& size) const {
  const Limit* tightest = nullptr;
  std::int64_t least = 0;
  for (const Limit& limit : all) {
    const std::int64_t count = count_of(limit.tres, size, tariff);
    if (limit.kind != Kind::most_minutes || count == 0) continue;
    if (tightest != nullptr && limit.value / count >= least) continue;
    tightest = &limit;
    least = limit.value / count;
  }
  return tightest;
}

std::optional<Seconds> JobLimits::most_time(const JobSize& size) const {
  const Limit* const limit = limit_on_time(size);
  if (limit == nullptr) return std::nullopt;
  return Minutes(limit->value / count_of(limit->tres, size, tariff));
}

std::int64_t JobLimits::least(Tres tres) const {
  std::int64_t value = 0;
  for (const Limit& limit : all) {
    if (limit.kind == Kind::least && limit.tres == tres) value = std::max(value, limit.value);
  }
  return value;
}

}  // namespace weft::slurm
