skewlab_library(scenario PUBLIC skewlab::math skewlab::clock skewlab::text
                         PRIVATE skewlab::csv PkgConfig::yaml)

file(GLOB builtin_scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
skewlab_embed(skewlab_scenario builtin_scenarios ${builtin_scenarios})
