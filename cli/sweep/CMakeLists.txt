skewlab_library(sweep PUBLIC skewlab::program skewlab::scenario skewlab::csv
                      PRIVATE skewlab::simulation skewlab::scoring Threads::Threads)
target_compile_definitions(skewlab_sweep PRIVATE SKEWLAB_VERSION="${PROJECT_VERSION}")

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_subdirectory(mpi)
endif()
