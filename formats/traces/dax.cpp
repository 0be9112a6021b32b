#include "formats/readers.hpp"
#include "formats/syntax/xml_document.hpp"
#include "formats/traces/trace_builder.hpp"

namespace weft::formats {
namespace {

class DaxReader {
 public:
  DaxReader(std::string_view text, const std::string& source) : xml_(text, source), trace_(source) {}

  Workflow read() && {
    if (tag_of(xml_.root()) != "adag")
      throw xml_.error(xml_.root(), "this XML is not a Pegasus DAX, which starts with <adag>");
    for (const pugi::xml_node element : xml_.root()) {
      const std::string_view tag = tag_of(element);
      if (tag == "job" || tag == "dag" || tag == "dax") read_job(element);
      if (tag == "child") read_parents(element);
    }
    return std::move(trace_).finish();
  }

 private:
  /// Reads an attribute, as the synthetic workflows write it, or else a profile, as Pegasus does.
  std::optional<double> number_in(pugi::xml_node element, const char* key) const {
    const char* profile = element.find_child_by_attribute("profile", "key", key).child_value();
    const std::string_view text = element.attribute(key).as_string(profile);
    return text.empty() ? std::nullopt : std::optional(trace_.number(text, key, xml_.line_of(element)));
  }

  void read_job(pugi::xml_node job) {
    const std::string_view id = xml_.required(job, "id");
    trace_.add_task({.name = id,
                     .line = xml_.line_of(job),
                     .program = job.attribute("name").value(),
                     .seconds = number_in(job, "runtime"),
                     .cores = number_in(job, "cores")});
    for (const pugi::xml_node use : job) {
      if (tag_of(use) != "uses") continue;
      const std::string_view file = xml_.required(use, "file", "name");
      const std::string_view link = use.attribute("link").value();
      const double bytes = number_in(use, "size").value_or(0);
      if (link == "input" || link == "inout") trace_.add_input(id, file, bytes, xml_.line_of(use));
      if (link == "output" || link == "inout") trace_.add_output(id, file, bytes, xml_.line_of(use));
    }
  }

  void read_parents(pugi::xml_node child) {
    for (const pugi::xml_node parent : child) {
      if (tag_of(parent) != "parent") continue;
      trace_.add_edge(xml_.required(parent, "ref"), xml_.required(child, "ref"), xml_.line_of(parent));
    }
  }

  XmlDocument xml_;
  TraceBuilder trace_;
};

}  // namespace

Workflow parse_dax(std::string_view text, const std::string& source) {
  return DaxReader(text, source).read();
}

}  // namespace weft::formats
