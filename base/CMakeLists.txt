weft_library(base FOLDERS . PUBLIC fmt::fmt)
weft_library(os PUBLIC Threads::Threads PRIVATE weft::base spdlog::spdlog)
