add_subdirectory(scoring)
skewlab_library(monitor PUBLIC skewlab::runtime skewlab::scoring)
add_subdirectory(record)
add_subdirectory(web)
