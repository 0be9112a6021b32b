weft_library(output PUBLIC weft::os PRIVATE fmt::fmt)
weft_library(lock PUBLIC weft::base weft::os)
weft_library(disk PUBLIC weft::model weft::os PkgConfig::xxhash)
weft_library(command PUBLIC weft::disk)
weft_library(files PROTO files/files.proto PUBLIC weft::command)
weft_library(attempt PROTO attempt/attempt_ended.proto PUBLIC weft::model)
weft_library(wire PROTO wire/messages.proto IMPORTS attempt files
  PUBLIC weft::attempt weft::command PkgConfig::zmq Threads::Threads)
weft_library(resume PUBLIC weft::model)
weft_library(growth PUBLIC weft::resume weft::status PRIVATE weft::formats)
weft_library(journal PROTO journal/records.proto IMPORTS attempt
  PUBLIC weft::attempt weft::lock weft::resume weft::status PRIVATE ZLIB::ZLIB)
weft_library(record PROTO record/results.proto IMPORTS files PUBLIC weft::files weft::journal)
weft_library(results FOLDERS results results/* PUBLIC weft::growth weft::record)
weft_library(capture PROTO capture/capture.proto PUBLIC weft::growth weft::disk PRIVATE weft::formats weft::journal)
weft_library(store PROTO store/history.proto PUBLIC weft::learning weft::os
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash ZLIB::ZLIB)
weft_library(fleet PUBLIC weft::wire PRIVATE spdlog::spdlog)
weft_library(coordinator FOLDERS coordinator coordinator/*
  PUBLIC weft::capture weft::engine weft::fleet weft::results PRIVATE spdlog::spdlog)
