// The readers in the table of keys that are too long for their rows, or that several rows share. Each throws
// for a bad value.
#pragma once

#include "formats/workflow/drafts.hpp"

namespace weft::formats {

bool read_boolean(const YamlValue& value);
float parse_factor(std::string_view text);
Seconds read_timeout(const YamlValue& value);
Estimate read_estimate(const YamlValue& value);
Constraint read_constraint(const YamlValue& value);
Escalation read_escalation(const YamlValue& value);
Command read_command(const YamlValue& run);
/// Joins a list of arguments into one command for bash. `key` starts the message for an empty command.
std::string read_shell_command(const YamlValue& value, std::string_view key);
std::vector<MemberTemplate::Output> read_outputs(const YamlValue& value, TaskDraft& task);
void read_inputs(const YamlValue& value, TaskDraft& task);
NamedSetups read_named_setups(const YamlValue& map);
void merge_env(const YamlValue& map, Variables& env);
std::vector<std::string> read_texts(const YamlValue& value);
ResourceLimits read_resource_limits(const YamlValue& map);
/// The source must have its file.
TableOptions& table_options(SourceDraft& source);
void read_table_source(const YamlValue& value, SourceDraft& source);

void add_awaited(const YamlValue& names, EdgeKinds kind, TaskDraft& task);
void limit_parallel_members(TaskDraft& task, int most_at_once);
void read_gpus(const YamlValue& value, TaskDraft& task);
void read_partitions(const YamlValue& value, TaskDraft& task);
void read_resources(const YamlValue& map, TaskDraft& task);
void read_temp(const YamlValue& value, TaskDraft& task);
void read_batch_script(const YamlValue& value, TaskDraft& task);
void read_loop(const YamlValue& value, TaskDraft& task);
void read_checkpoint(const YamlValue& value, TaskDraft& task);
void read_checkpoint_signal(const YamlValue& value, Rules& rules);
void read_join(const YamlValue& value, TaskDraft& task);
void read_recovers(const YamlValue& value, TaskDraft& task);
void read_speculate(const YamlValue& value, TaskDraft& task);
void read_task_setup(const YamlValue& value, TaskDraft& task);

}  // namespace weft::formats
