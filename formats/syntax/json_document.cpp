#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "formats/syntax/document_builder.hpp"

namespace weft::formats {
namespace {

/// Passes on nlohmann's events with their lines, which its own documents do not keep.
class JsonEvents : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonEvents(std::istringstream& input, DocumentBuilder& builder) : input_(&input), builder_(&builder) {}

  bool null() override { return scalar("", false); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false", false); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value), false); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value), false); }
  bool number_float(number_float_t /*value*/, const string_t& typed) override { return scalar(typed, false); }
  bool string(string_t& text) override { return scalar(text, true); }
  bool key(string_t& text) override { return scalar(text, true); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(YamlDocument::Kind::map); }
  bool start_array(std::size_t /*size*/) override { return open(YamlDocument::Kind::list); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    builder_->close();
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::string_view cause =
        what.substr(what.find(what.find(" - ") == std::string_view::npos ? "] " : "- ") + 2);
    at_this_line().fail("not valid JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  }

 private:
  DocumentBuilder& at_this_line() {
    // The parser may have read one character on, which can be the end of the line.
    const std::streamoff read = input_->rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    const std::size_t position = std::max<std::size_t>(read, counted_ + 1) - 1;
    line_ += static_cast<int>(std::ranges::count(input_->view().substr(counted_, position - counted_), '\n'));
    counted_ = position;
    builder_->set_line(line_);
    return *builder_;
  }
  bool scalar(std::string_view text, bool quoted) {
    at_this_line().add_scalar(text, quoted);
    return true;
  }
  bool open(YamlDocument::Kind kind) {
    at_this_line().open(kind);
    return true;
  }

  std::istringstream* input_;
  DocumentBuilder* builder_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

YamlDocument parse_json(std::string_view text, const std::string& source) {
  std::istringstream input{std::string(text)};
  DocumentBuilder builder(source);
  JsonEvents events(input, builder);
  nlohmann::json::sax_parse(input, &events);
  return std::move(builder).finish();
}

}  // namespace weft::formats
