skewlab_test(papers skewlab::learning nlohmann_json::nlohmann_json)
