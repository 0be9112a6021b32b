weft_library(os os PUBLIC Threads::Threads PRIVATE fmt::fmt spdlog::spdlog)
weft_library(output output PUBLIC weft::os PRIVATE fmt::fmt)
weft_library(wire wire PROTO messages.proto PUBLIC weft::os PkgConfig::zmq Threads::Threads PRIVATE fmt::fmt)
weft_library(claim claim PUBLIC weft::model weft::os)
weft_library(journal journal PROTO records.proto PUBLIC weft::claim weft::resume PRIVATE ZLIB::ZLIB)
weft_library(store store PROTO history.proto PUBLIC weft::learning weft::os
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash ZLIB::ZLIB)
weft_library(coordinator coordinator PUBLIC weft::engine weft::growth weft::journal weft::wire PRIVATE spdlog::spdlog)
