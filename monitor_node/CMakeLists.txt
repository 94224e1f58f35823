add_subdirectory(scoring)
add_subdirectory(web)
