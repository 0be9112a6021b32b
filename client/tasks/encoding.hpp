#pragma once

#include <nlohmann/json.hpp>

#include "client/tasks/protocol.hpp"
#include "client/tasks/record.hpp"

// Messages and job records are encoded as CBOR, because file names need not be UTF-8. The fields' names are
// the keys, so never rename one. A missing field gets its default.
// NOLINTBEGIN(readability-identifier-naming)
template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    if (!in.is_null()) value = in.get<Value>();
  }
};

template <>
struct nlohmann::adl_serializer<weft::Seconds> {
  static void to_json(json& out, weft::Seconds time) { out = time.count(); }
  static void from_json(const json& in, weft::Seconds& time) { time = weft::Seconds(in.get<double>()); }
};

/// A variant is encoded as its index and its value.
template <class... Values>
struct nlohmann::adl_serializer<std::variant<Values...>> {
  static void to_json(json& out, const std::variant<Values...>& any) {
    out = json::array({any.index(), std::visit([](const auto& value) { return json(value); }, any)});
  }
  static void from_json(const json& in, std::variant<Values...>& any) {
    using Reader = std::variant<Values...> (*)(const json&);
    constexpr std::array<Reader, sizeof...(Values)> kReaders{[](const json& value) {
      return std::variant<Values...>(std::in_place_type<Values>, value.get<Values>());
    }...};
    any = kReaders.at(in.at(0).get<std::size_t>())(in.at(1));
  }
};
// NOLINTEND(readability-identifier-naming)

#define WEFT_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace weft {

WEFT_FIELDS(Bytes, count)
WEFT_FIELDS(Resources, cores, memory, gpus)
WEFT_FIELDS(PartitionInfo, name, is_default, state, max_time, max_nodes)
WEFT_FIELDS(NodeInfo, name, partitions, state, is_usable, capacity, free_cores, features, speed)
WEFT_FIELDS(ClusterInfo, name, partitions, nodes)
WEFT_FIELDS(Size, nodes, cores)
WEFT_FIELDS(ScalingPoint, size, runs, time, speedup, ideal_speedup, note, has_failed)
WEFT_FIELDS(Scaling, name, points, recommended, serial_share, caveats)

}  // namespace weft

namespace weft::client {

template <class Empty>
  requires std::is_same_v<Empty, Done> || std::is_same_v<Empty, Describe>
void to_json(nlohmann::json& out, Empty /*empty*/) {
  out = nlohmann::json::object();
}
inline void from_json(const nlohmann::json& /*in*/, Done& /*done*/) {}
inline void from_json(const nlohmann::json& /*in*/, Describe& /*describe*/) {}

WEFT_FIELDS(FileStamp, name, size, modified_nanoseconds, mode)
WEFT_FIELDS(WantedFile, stamp, offset)
WEFT_FIELDS(Failure, task, cause, output_tail, has_timed_out)
WEFT_FIELDS(Tally, job_id, tasks, succeeded, failed, failures, reason, elapsed, forecast)
WEFT_FIELDS(RecipeFile, source, text)

WEFT_FIELDS(Enquire, job, round)
WEFT_FIELDS(Deliver, job, files, texts)
WEFT_FIELDS(Submit, job, round, workflow, flags, sbatch_flags)
WEFT_FIELDS(Locate, typed)
WEFT_FIELDS(Follow, run, known_journal_size, once_succeeded, at_once)
WEFT_FIELDS(Fetch, run, files)
WEFT_FIELDS(Invoke, arguments)
WEFT_FIELDS(FindRecipe, name)
WEFT_FIELDS(Measure, run)
WEFT_FIELDS(Remove, job)
WEFT_FIELDS(Refusal, kind, message)
WEFT_FIELDS(Receipt, is_submitted, job_id, remarks)
WEFT_FIELDS(Located, run, name)
WEFT_FIELDS(Snapshot, exists, state, tally, journal_size, results)
WEFT_FIELDS(Printed, output, errors, exit_status)

WEFT_FIELDS(Host, name, program, folder)
WEFT_FIELDS(Bundle, name, workflow, files, texts, flags, sbatch_flags, results, extra_results)
WEFT_FIELDS(Record, id, host, bundle, adopted_run, origin, sent_at, round, state, run, remarks, trouble,
            journal_size, sent, fetched)

template <class Value>
std::string encode(const Value& value) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(value), bytes);
  return bytes;
}

template <class Value>
Value decode(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Value>();
}

}  // namespace weft::client

#undef WEFT_FIELDS
