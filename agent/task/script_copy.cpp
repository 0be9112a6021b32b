#include "agent/task/script_copy.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"

namespace weft::agent {

ScriptCopy::ScriptCopy(const wire::StartTask& order, const os::Path& folder)
    : original_(order.batch().path()),
      is_edited_(!order.captured().is_job() &&
                 (access(original_.c_str(), R_OK) != 0 ||
                  os::read_file(original_, order.batch().text().size() + 1) != order.batch().text())) {
  const std::string& filled = order.batch().filled_text();
  if (!is_edited_ && filled.empty() && !order.captured().is_job()) return;
  copy_ = folder / fmt::format(".script-{}-{}", order.task(), order.attempt()) / original_.filename();
  std::filesystem::create_directories(copy_.parent_path());
  os::write_all(os::open_file(copy_, O_WRONLY | O_CREAT | O_TRUNC).get(),
                filled.empty() ? order.batch().text() : filled, copy_.native());
}

ScriptCopy::~ScriptCopy() {
  if (!copy_.empty()) os::remove_tree(copy_.parent_path());
}

wire::StartTask ScriptCopy::applied_to(wire::StartTask order) const {
  const std::string word = " " + order.batch().path_in_command();
  const std::size_t at = order.script().find(word);
  if (!copy_.empty() && at != std::string::npos)
    order.mutable_script()->replace(at, word.size(), " " + shell_quote(copy_.native()));
  return order;
}

void ScriptCopy::correct(wire::AttemptReport& report, const os::Path& workflow_folder) const {
  if (!is_edited_) return;
  report.mutable_ended()->add_notes(
      "its script has been edited since the run was submitted, and ran as it was then");
  if (!report.has_observed()) return;
  for (files::Dependency& dependency : *report.mutable_observed()->mutable_dependencies()) {
    if ((workflow_folder / dependency.name()).lexically_normal() == original_)
      dependency.set_version(~dependency.version());
  }
}

}  // namespace weft::agent
