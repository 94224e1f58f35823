cmake_minimum_required(VERSION 3.25)
project(learn_from_log LANGUAGES CXX)

if(NOT TARGET skewlab::learning)
  find_package(skewlab REQUIRED)
endif()
add_executable(learn_from_log main.cc)
target_link_libraries(learn_from_log PRIVATE skewlab::learning)
