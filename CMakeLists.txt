cmake_minimum_required(VERSION 3.25)
project(skewlab VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Networked-control simulator with drifting clocks and live learning")

option(SKEWLAB_TESTS "Build the tests" OFF)
option(SKEWLAB_FUZZ "Build the libFuzzer programs among the tests; needs Clang" OFF)
option(SKEWLAB_WERROR "Treat compiler warnings as errors" OFF)
set(SKEWLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_SANITIZE "-O1")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-add is off so that a seed gives the same trajectory on x86-64 and ARM64.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
                    $<$<BOOL:${SKEWLAB_WERROR}>:-Werror>)
# In a unity build, GCC takes every source file for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(SKEWLAB_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(SKEWLAB_SANITIZE)
  add_compile_options(-fsanitize=${SKEWLAB_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SKEWLAB_SANITIZE})
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

foreach(folder common/math common/text common/program common/clock common/scenario common/csv
               common/runtime common/sim proto common/wire common/live
               plant_node controller_node learner_node monitor_node cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/packaging.cmake)

if(SKEWLAB_TESTS)
  enable_testing()
  add_subdirectory(bench/peers)
  add_subdirectory(bench/studies)
  add_subdirectory(examples/learn_from_log)
  add_subdirectory(tests)
endif()
