skewlab_library(runtime PUBLIC skewlab::scenario spdlog::spdlog)
