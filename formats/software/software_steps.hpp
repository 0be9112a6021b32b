#pragma once

#include <deque>
#include <map>

#include "formats/workflow/member_template.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// Gives steps their containers, conda environments and modules. What must first be made gets a task of its
/// own, which the steps wait for. So plans, resumes and logs treat it like any other work.
class SoftwareSteps {
 public:
  /// The origin must outlive it, and it must outlive the templates.
  explicit SoftwareSteps(const Origin& origin) : origin_(&origin) {}

  /// Sets the variables that agent/environment/with-software reads, and adds the software as an input. Throws
  /// a FileError.
  void apply(Step& step, MemberTemplate& members);
  /// Gives the entries of the tasks that make what `apply` has met.
  std::vector<YamlEntry> preparing_tasks() const;

 private:
  struct Found {
    /// What the agent enters, and the file that changes with it. That is empty if there is none.
    std::string place;
    std::string input;
  };

  std::string text_of(const YamlValue& value, const Step& step) const;
  Found find_conda(const std::string& source, const std::string& modules, int line);
  Found find_image(const std::string& source, const std::string& modules, int line);
  /// `kind` is conda or image.
  Found prepared(const std::string& kind, const std::string& source, const std::string& modules, int line);
  YamlValue literal_path(const std::string& path, int line);

  const Origin* origin_;
  std::deque<YamlDocument> paths_;
  /// Each document has one task, by the path of its output.
  std::map<std::string, YamlDocument> tasks_;
  std::map<std::string, int> uses_of_names_;
};

}  // namespace weft::formats
