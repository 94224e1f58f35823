set(generated ${CMAKE_CURRENT_BINARY_DIR}/skewlab.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/skewlab.pb.h)
add_custom_command(OUTPUT ${generated}
                   COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR} skewlab.proto
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   DEPENDS skewlab.proto)
add_library(skewlab_proto STATIC ${generated})
add_library(skewlab::proto ALIAS skewlab_proto)
target_include_directories(skewlab_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(skewlab_proto PUBLIC protobuf::libprotobuf-lite)
target_compile_options(skewlab_proto PRIVATE -w)
install(FILES skewlab.proto DESTINATION share/skewlab)
