weft_library(report . PUBLIC weft::model PRIVATE nlohmann_json::nlohmann_json)
