add_custom_target(peers)

# skewlab_peer(NAME libraries...): the program bench/NAME, which only the target `peers` builds.
function(skewlab_peer name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cc)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -O3)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(peers ${name})
endfunction()

skewlab_peer(round_trip skewlab::live)

pkg_check_modules(systemc QUIET IMPORTED_TARGET systemc)
if(systemc_FOUND)
  skewlab_peer(systemc_loop PkgConfig::systemc)
  # SystemC checks at link time that a program has the library's own language version.
  target_compile_definitions(systemc_loop PRIVATE SC_CPLUSPLUS=201703L)
endif()

find_library(NS3_CORE ns3-core)
if(NS3_CORE)
  skewlab_peer(ns3_loop ${NS3_CORE} ns3-network ns3-point-to-point)
  # The headers of ns-3.37 are not valid C++20.
  set_target_properties(ns3_loop PROPERTIES CXX_STANDARD 17)
endif()
