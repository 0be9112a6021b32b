#include "base/os/logging.hpp"

#include <fcntl.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

namespace weft::os {

std::vector<std::string_view> log_level_names() { return {"trace", "debug", "info", "warn", "error", "off"}; }

void log_nowhere() { spdlog::set_level(spdlog::level::off); }

void log_to_file(const std::filesystem::path& file, const std::string& level) {
  spdlog::file_event_handlers handlers;
  handlers.after_open = [](const spdlog::filename_t&, std::FILE* stream) {
    fcntl(fileno(stream), F_SETFD, FD_CLOEXEC);
  };
  // An earlier run in this process may have registered the name.
  spdlog::drop("weft");
  spdlog::set_default_logger(spdlog::basic_logger_mt("weft", file, false, handlers));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %l %v");
  spdlog::set_level(spdlog::level::from_str(level));
  spdlog::flush_on(spdlog::level::trace);
}

}  // namespace weft::os
