#include "cli/flags/flags.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft::cli {
namespace {

void require_nothing_left(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
  const std::string extra = extras.front().substr(0, extras.front().find('='));
  const std::string near = extra.starts_with('-') ? suggestion(extra, {names.begin(), names.end()}) : "";
  throw InputError("unexpected argument '" + extra + "'" +
                   (near.empty() ? "; see " + app.get_name() + " --help" : near));
}

}  // namespace

Flags::Flags(const std::string& name, const std::string& summary, std::vector<std::string> arguments)
    : app_(std::make_unique<CLI::App>(summary, name)), arguments_(std::move(arguments)) {
  app_->allow_extras();
  app_->option_defaults()->take_last();
}

Flags::~Flags() = default;

void Flags::required(const std::string& name, std::string& value, const std::string& help) {
  app_->add_option(name, value, help)->required()->type_name("");
}

void Flags::option(const std::string& name, const std::string& value_name, std::string& value,
                   const std::string& help) {
  app_->add_option(name, value, help)->type_name(value_name);
}

void Flags::list(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
                 const std::string& help) {
  const bool is_positional = !name.starts_with('-');
  app_->add_option(name, values, help)
      ->type_name(value_name)
      ->take_all()
      ->allow_extra_args(is_positional)
      ->required(is_positional);
}

void Flags::count(const std::string& name, int most, std::optional<int>& value, const std::string& help) {
  const auto store = [name, most, &value](const std::string& text) {
    try {
      value = parse_count(text, 1, most);
    } catch (const InputError& mistake) {
      throw InputError(name + ": " + mistake.what());
    }
  };
  app_->add_option_function<std::string>(name, store, help)->type_name("N");
}

void Flags::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Flags::group(const std::string& heading) { app_->option_defaults()->group(heading); }

void Flags::refuse_empty(const std::string& name) {
  app_->get_option(name)->check(
      [](const std::string& value) { return value.empty() ? "its value is empty" : ""; });
}

void Flags::hidden_option(const std::string& name, std::string& value) {
  app_->add_option(name, value)->group("");
}

std::vector<std::string> Flags::take_passed_on(const std::string& help) {
  app_->footer(help);
  const auto dashes = std::ranges::find(arguments_, "--");
  if (dashes == arguments_.end()) return {};
  std::vector<std::string> passed(dashes + 1, arguments_.end());
  arguments_.erase(dashes, arguments_.end());
  return passed;
}

void Flags::parse() {
  try {
    app_->parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
  } catch (const CLI::CallForHelp&) {
    throw HelpRequested(app_->help());
  } catch (const CLI::ParseError& mistake) {
    throw InputError(std::string(mistake.what()) + "; see " + app_->get_name() + " --help");
  }
  require_nothing_left(*app_);
}

}  // namespace weft::cli
