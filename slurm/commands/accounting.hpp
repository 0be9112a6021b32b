#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft::slurm {

/// The account and QOS that a job names. An empty one is the user's default.
struct Charge {
  /// Gives those of the job around this process, which a site's policy may have chosen.
  static Charge of_this_job();

  std::string account;
  std::string qos;
};

/// A QOS or an association.
struct AccountingRecord {
  /// Gives an empty text for a field that is not there.
  std::string_view operator[](std::string_view field) const;

  /// This reads well in a message, as in `QOS 'normal'`.
  std::string title;
  /// The names are those of `scontrol show assoc_mgr`, and of sacctmgr for what only that shows.
  std::map<std::string, std::string, std::less<>> fields;
};

/// What the accounting system prints. slurmctld knows the usage. Only slurmdbd tells a user's default QOS,
/// the flags of a QOS, and the limits for each user of a QOS that no job has used yet.
struct AccountingTexts {
  /// Asks once in the life of this process. All is empty if the site enforces no limits.
  static const AccountingTexts& read();

  std::string user;
  /// This is from `scontrol --oneliner show assoc_mgr`.
  std::string of_controller;
  /// These are tables from `sacctmgr --parsable2`. They are empty if slurmdbd does not answer.
  std::string associations;
  std::string qos;
  /// AccountingStorageEnforce has `safe`, so a job starts only if its budget lasts until its time limit.
  bool is_safe = false;
};

/// The records that bear on one job. A record that does not exist has no fields.
struct Accounting {
  static Accounting find(const AccountingTexts& texts, const Charge& charge, const std::string& partition,
                         const std::string& partition_qos);

  /// Both have their defaults filled in, as far as those are known.
  Charge charge;
  AccountingRecord job_qos;
  AccountingRecord partition_qos;
  /// The user's own comes first, and then each account above it.
  std::vector<AccountingRecord> associations;
  bool is_safe = false;
  bool is_certain = true;
};

}  // namespace weft::slurm
