add_subdirectory(scoring)
