skewlab_library(scoring PUBLIC skewlab::math nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
