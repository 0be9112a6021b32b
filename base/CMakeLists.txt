weft_library(base FOLDERS . PUBLIC fmt::fmt)
weft_library(os PUBLIC Threads::Threads PRIVATE fmt::fmt spdlog::spdlog)
