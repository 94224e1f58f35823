# Each NAME_fuzz.cc is a libFuzzer program, linked with the library of that name:
#   CXX=clang++-16 cmake -B build-fuzz -DSKEWLAB_TESTS=ON -DSKEWLAB_FUZZ=ON \
#                        -DSKEWLAB_SANITIZE=address,undefined
#   cmake --build build-fuzz --target fuzzers
#   mkdir corpus && build-fuzz/tests/scenario_fuzz -max_total_time=60 corpus scenarios
# Without SKEWLAB_FUZZ they are only compiled, so that they keep up with the code.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cc)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(SKEWLAB_FUZZ)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  string(REPLACE "_fuzz" "" library ${name})
  string(REPLACE "message" "wire" library ${library})
  target_link_libraries(${name} PRIVATE skewlab::${library})
  add_dependencies(fuzzers ${name})
endforeach()
