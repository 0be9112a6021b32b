#pragma once

#include "app/status/task_story.hpp"

namespace weft::cli {

std::string task_story_text(const app::TaskStory& story);
std::string task_story_json(const app::TaskStory& story);

}  // namespace weft::cli
