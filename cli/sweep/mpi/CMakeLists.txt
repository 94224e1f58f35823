skewlab_program(skewlab-mpi skewlab::sweep MPI::MPI_C)
# Only the C interface is used.
target_compile_definitions(skewlab-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
