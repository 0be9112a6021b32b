#include "slurm/commands/accounting.hpp"

#include <algorithm>
#include <future>
#include <optional>

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {
namespace {

using Fields = decltype(AccountingRecord::fields);

// sacctmgr takes these names, though its headings differ.
constexpr std::string_view kAssociationColumns =
    "Account,User,Partition,DefaultQOS,QOS,ParentName,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,"
    "GrpSubmitJobs,"
    "GrpWall";
constexpr std::string_view kQosColumns =
    "Name,Flags,UsageFactor,LimitFactor,MaxTRESPU,MaxTRESPA,MaxJobsPU,MaxJobsPA,MaxSubmitJobsPU,"
    "MaxSubmitJobsPA";

std::string ask_database(os::Arguments query, std::string_view columns) try {
  query.insert(query.begin(), {"sacctmgr", "--parsable2", "--noheader", "show"});
  query.push_back(fmt::format("format={}", columns));
  return "\n" + ask(query);
} catch (const std::runtime_error&) {
  return {};
}

AccountingTexts ask_for_texts() {
  const std::string enforced = setting("AccountingStorageEnforce");
  const passwd* const user = getpwuid(getuid());
  if (enforced.find("limits") == std::string::npos || user == nullptr) return {};
  AccountingTexts texts{.user = user->pw_name, .is_safe = enforced.find("safe") != std::string::npos};
  os::Arguments associations{"associations", "cluster=" + setting("ClusterName")};
  // Then slurmctld hides the accounts above the user, which slurmdbd may still show.
  if (setting("PrivateData").find("usage") != std::string::npos) associations.emplace_back("users=\"\"");
  associations.push_back("users=" + texts.user);
  auto of_user = std::async(std::launch::async, ask_database, associations, kAssociationColumns);
  auto of_qos = std::async(std::launch::async, ask_database, os::Arguments{"qos"}, kQosColumns);
  texts.of_controller =
      os::capture({"scontrol", "--oneliner", "show", "assoc_mgr", "users=" + texts.user}).output;
  texts.associations = of_user.get();
  texts.qos = of_qos.get();
  return texts;
}

/// Gives the lines that hold `words`. A large site prints thousands of others, which are not worth parsing.
std::vector<std::string_view> lines_with(std::string_view text, std::string_view words) {
  std::vector<std::string_view> lines;
  for (std::size_t at = 0; (at = text.find(words, at)) != std::string_view::npos;) {
    const std::size_t start = text.rfind('\n', at) + 1;
    at = std::min(text.find('\n', at + 1), text.size());
    lines.push_back(text.substr(start, at - start));
  }
  return lines;
}

/// The limits for each user and account come in braces, once for everyone who has used the QOS.
Fields fields_in_line(std::string_view line) {
  Fields fields;
  for (const std::string& whole : split(line, ' ')) {
    std::string_view word = whole;
    if (const std::size_t brace = word.find('{'); brace != std::string_view::npos)
      word.remove_prefix(brace + 1);
    if (word.ends_with('}')) word.remove_suffix(1);
    if (const std::size_t equals = word.find('='); equals != std::string_view::npos)
      fields.emplace(word.substr(0, equals), word.substr(equals + 1));
  }
  return fields;
}

/// Finds the row of a table that starts with `key`, and adds the fields that the record lacks.
void add_row(Fields& fields, std::string_view table, std::string_view columns, const std::string& key) {
  const std::vector<std::string_view> rows = lines_with(table, "\n" + key + "|");
  if (rows.empty()) return;
  std::string_view row = rows.front();
  for (const std::string& column : split(columns, ',')) {
    const std::string_view cell = row.substr(0, row.find('|'));
    fields.emplace(column, cell);
    row.remove_prefix(std::min(cell.size() + 1, row.size()));
  }
}

/// scontrol adds a number to some names, as in `normal(1)`.
std::string without_id(std::string_view name) { return std::string(name.substr(0, name.find('('))); }

AccountingRecord find_association(const AccountingTexts& texts, const std::string& account,
                                  const std::string& user, const std::string& partition) {
  AccountingRecord record{user.empty() ? fmt::format("account '{}'", account)
                                       : fmt::format("your association with account '{}'", account)};
  for (const std::string_view line : lines_with(texts.of_controller, " Account=" + account + " UserName=")) {
    Fields fields = fields_in_line(line);
    if (fields["UserName"].empty() == user.empty() && fields["Partition"] == partition)
      record.fields = std::move(fields);
  }
  add_row(record.fields, texts.associations, kAssociationColumns,
          fmt::format("{}|{}|{}", account, in_lower_case(user), partition));
  return record;
}

std::vector<AccountingRecord> find_associations(const AccountingTexts& texts, std::string account,
                                                const std::string& partition) {
  constexpr std::size_t kDeepest = 64;
  std::vector<AccountingRecord> records{find_association(texts, account, texts.user, partition)};
  if (records.front().fields.empty()) records.front() = find_association(texts, account, texts.user, "");
  if (records.front().fields.empty()) return {};
  while (!account.empty() && records.size() < kDeepest) {
    const AccountingRecord& record = records.emplace_back(find_association(texts, account, "", ""));
    account = without_id(record[record["ParentAccount"].empty() ? "ParentName" : "ParentAccount"]);
  }
  return records;
}

AccountingRecord find_qos(const AccountingTexts& texts, const std::string& name) {
  AccountingRecord record{fmt::format("QOS '{}'", name)};
  if (name.empty()) return record;
  for (const std::string_view line : lines_with(texts.of_controller, "\nQOS=" + name + "("))
    record.fields = fields_in_line(line);
  add_row(record.fields, texts.qos, kQosColumns, name);
  return record;
}

std::string default_account(const AccountingTexts& texts) {
  const std::vector<std::string_view> lines = lines_with(texts.of_controller, " DefAccount=");
  return lines.empty() ? "" : fields_in_line(lines.front())["DefAccount"];
}

/// With no default, Slurm takes the user's only QOS, or else `normal`.
std::string default_qos(const AccountingRecord& association) {
  if (!association["DefaultQOS"].empty()) return std::string(association["DefaultQOS"]);
  const std::vector<std::string> allowed = split(association["QOS"], ',');
  return allowed.size() == 1 ? allowed.front() : "normal";
}

}  // namespace

Charge Charge::of_this_job() {
  return {os::variable("SLURM_JOB_ACCOUNT").value_or(""), os::variable("SLURM_JOB_QOS").value_or("")};
}

std::string_view AccountingRecord::operator[](std::string_view field) const {
  const auto found = fields.find(field);
  return found == fields.end() ? std::string_view() : found->second;
}

const AccountingTexts& AccountingTexts::read() {
  static const AccountingTexts kTexts = ask_for_texts();
  return kTexts;
}

Accounting Accounting::find(const AccountingTexts& texts, const Charge& charge, const std::string& partition,
                            const std::string& partition_qos) {
  Accounting found{.charge = {in_lower_case(charge.account), in_lower_case(charge.qos)},
                   .is_safe = texts.is_safe};
  if (texts.user.empty()) return found;
  if (found.charge.account.empty()) found.charge.account = default_account(texts);
  found.associations = find_associations(texts, found.charge.account, partition);
  // Slurm refuses a job that has no association, and says why.
  if (found.associations.empty()) return {};
  if (found.charge.qos.empty()) found.charge.qos = default_qos(found.associations.front());
  found.job_qos = find_qos(texts, found.charge.qos);
  found.partition_qos = find_qos(texts, in_lower_case(partition_qos));
  found.is_certain = !texts.associations.empty() && !texts.qos.empty();
  return found;
}

}  // namespace weft::slurm
