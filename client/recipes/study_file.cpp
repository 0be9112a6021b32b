#include "client/recipes/study_file.hpp"

#include "client/recipes/job_parts.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::client {

std::string study_text(const Study& study) {
  Document sizes = Document::array();
  for (const Size size : study.sizes) sizes.push_back({{"nodes", size.nodes}, {"cores", size.cores}});
  return text_of({{"version", 1},
                  {"name", study.name},
                  {"sizes", sizes},
                  {"repeat", study.repeat},
                  {"caveats", study.caveats}});
}

Study read_study(const std::filesystem::path& folder) try {
  if (!std::filesystem::exists(folder / kStudyFile)) throw InputError("that run is not a scaling study");
  const Document document = Document::parse(read_input(folder / kStudyFile));
  if (document.at("version") != 1)
    throw InputError((folder / kStudyFile).native() + " was written by a newer weft");
  Study study{document.at("name"), {}, document.at("repeat"), document.at("caveats")};
  for (const Document& size : document.at("sizes"))
    study.sizes.push_back({size.at("nodes"), size.at("cores")});
  return study;
} catch (const Document::exception&) {
  throw InputError((folder / kStudyFile).native() + " is damaged");
}

}  // namespace weft::client
