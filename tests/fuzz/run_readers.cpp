#include "tests/fuzz/run_readers.hpp"

#include "agent/transfer/tree_stream.hpp"
#include "base/os/logging.hpp"
#include "report/data/json.hpp"
#include "report/text/status_text.hpp"
#include "runtime/coordinator/coordinator.hpp"
#include "runtime/coordinator/plan_encoding.hpp"
#include "runtime/disk/real_disk.hpp"
#include "runtime/fleet/agent_sessions.hpp"
#include "runtime/journal/framing.hpp"
#include "runtime/journal/replay.hpp"
#include "runtime/results/migration/old_runs.hpp"
#include "runtime/wire/uplink.hpp"
#include "weft/formats/formats.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

std::vector<std::string> cut_up(std::string_view bytes) {
  std::vector<std::string> parts;
  while (!bytes.empty()) {
    parts.emplace_back(bytes.substr(1, static_cast<unsigned char>(bytes.front())));
    bytes.remove_prefix(parts.back().size() + 1);
  }
  return parts;
}

const Workflow& small_workflow() {
  static const Workflow kWorkflow = parse_workflow(
      "{defaults: {run: x, retries: 1, retry_delay: 0}, tasks: {a: {outputs: [$WEFT_LOCAL/f]}, b: {foreach: "
      "{i: 1..3}, inputs: [$WEFT_LOCAL/f]}}}",
      "flow.yaml", "/study");
  return kWorkflow;
}

Workspace workspace_of(Record& record) {
  static const os::PrivateFolder kFolder(std::filesystem::temp_directory_path());
  static RealDisk disk(kFolder.path());
  return {&disk, &record, kFolder.path(), ".weft"};
}

struct Void : Agents, journal::Medium {
  bool is_up(NodeId /*node*/) const override { return true; }
  const wire::Hello& hello(NodeId /*node*/) const override { return wire::Hello::default_instance(); }
  void send(NodeId /*node*/, const wire::ToAgent& /*message*/) override {}
  void restart(NodeId /*node*/) override {}
  void append(std::string_view /*bytes*/) override {}
  void sync() override {}
};

void read_envelopes(const std::vector<std::string>& parts) {
  AgentSessions sessions(wire::Timing{});
  sessions.add_node("");
  wire::Uplink uplink({}, 0, {}, Seconds{0});
  Seconds now{0};
  for (const std::string& part : parts) {
    wire::Envelope envelope;
    if (!envelope.ParseFromString(part)) continue;
    sessions.receive(envelope, ++now);
    sessions.check(now);
    sessions.post(NodeId{0}, {});
    sessions.take_due(now);
    sessions.take_event();
    uplink.receive(envelope);
    uplink.take_order(now);
    uplink.take_due(now);
  }
}

void read_reports(const std::vector<std::string>& parts) {
  static const Platform kNodes = parse_platform("nodes: {p: {}, q: {}}", "nodes");
  Record record;
  const Resumption start(std::make_shared<Workflow>(small_workflow()), workspace_of(record), {"flow.yaml"});
  DynamicWorkflow dynamic_workflow(start.workflow(), start.decisions().by_task, {});
  static const Costs kCosts(small_workflow(), kNodes);
  static const Plan kPlan = make_plan(kCosts, {"heft"});
  Void nothing;
  journal::Writer writer(nothing, {});
  journal::Record planned = rerun_decisions_record(dynamic_workflow, {});
  add_plan(planned, kCosts, kPlan, nothing, Seconds{0});
  writer.add(planned);
  ResultKeeper results(start, nothing, {});
  Coordinator coordinator(dynamic_workflow, results, kCosts, kPlan, nothing, writer,
                          {.replanning = std::launch::deferred});
  Seconds now{0};
  for (const std::string& part : parts) {
    coordinator.act(++now);
    wire::FromAgent message;
    if (!message.mutable_reports()->ParseFromString(part)) continue;
    for (const NodeId node : kCosts.nodes()) coordinator.on_event(AgentReport{node, message}, now);
  }
}

void read_pieces(const std::vector<std::string>& parts) {
  static const os::PrivateFolder kFolder(std::filesystem::temp_directory_path());
  try {
    agent::Unpacker unpacker(kFolder.path() / "draft", kFolder.path() / "target");
    std::uint64_t checksum = 0;
    wire::Chunk chunk;
    for (auto part = parts.begin(); part != parts.end() && !chunk.is_last() && chunk.ParseFromString(*part);
         ++part) {
      chunk.set_checksum(checksum = agent::checksum_after(checksum, chunk));
      unpacker.take(chunk);
    }
  } catch (const std::runtime_error&) {
    os::remove_tree(kFolder.path() / "draft");
  }
  os::remove_tree(kFolder.path() / "target");
  if (!std::filesystem::is_empty(kFolder.path()))
    throw std::logic_error("a transfer wrote outside its folder");
}

}  // namespace

void read_journal(std::string_view bytes) {
  std::string file(journal::kHeader);
  for (const std::string& record : cut_up(bytes)) journal::append_frame(file, record);
  const RunStatus status = journal::replay(file).status;
  report::status_json(status, "run");
  report::task_table(status, true);
  report::summary_text(status, "run", report::Detail::all);
  Record imported;
  import_old_run(small_workflow(), status, 0, workspace_of(imported), "flow.yaml");
  journal::replay(file.append(bytes));
  Record record({{"any", std::string(kRecordHeader) + file.substr(journal::kHeader.size())}});
  const Resumption start(std::make_shared<Workflow>(small_workflow()), workspace_of(record),
                         {"flow.yaml", 1, true});
}

void read_messages(std::string_view bytes) {
  os::log_nowhere();
  const std::vector<std::string> parts = cut_up(bytes);
  read_envelopes(parts);
  read_pieces(parts);
  read_reports(parts);
}

}  // namespace weft::test
