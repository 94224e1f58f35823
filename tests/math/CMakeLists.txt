skewlab_test(math skewlab::math nlohmann_json::nlohmann_json)
