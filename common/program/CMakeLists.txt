skewlab_library(program PUBLIC skewlab::text spdlog::spdlog PRIVATE CLI11::CLI11 skewlab::math)
target_compile_definitions(skewlab_program PRIVATE SKEWLAB_VERSION="${PROJECT_VERSION}")
