# skewlab_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# The static library skewlab::NAME, from every source file of the current folder but main.cc.
function(skewlab_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(skewlab_${name} STATIC ${sources})
  add_library(skewlab::${name} ALIAS skewlab_${name})
  set_target_properties(skewlab_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(skewlab_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(skewlab_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

add_custom_target(programs)

# skewlab_program(NAME libraries...): an installed program, from the current folder's main.cc.
function(skewlab_program name)
  add_executable(${name} main.cc)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(programs ${name})
  install(TARGETS ${name})
endfunction()

# skewlab_embed(TARGET FUNCTION files...)
# Builds files into TARGET behind `std::span<const EmbeddedFile> skewlab::FUNCTION()`.
function(skewlab_embed target function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cc)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${source} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                   COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
