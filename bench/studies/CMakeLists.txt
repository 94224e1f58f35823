skewlab_library(studies PUBLIC skewlab::learning Boost::headers
                PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(skewlab_studies PRIVATE
                           SKEWLAB_PLANTS_DIR="${PROJECT_SOURCE_DIR}/tests/data/plants")

add_executable(studies EXCLUDE_FROM_ALL main.cc)
target_link_libraries(studies PRIVATE skewlab::studies fmt::fmt CLI11::CLI11)
