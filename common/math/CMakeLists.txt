skewlab_library(math PUBLIC Eigen3::Eigen ${LAPACKE_LIBRARY} PkgConfig::lapack PRIVATE fmt::fmt)
# Large products go to OpenBLAS, which picks its vector instructions at run time.
target_compile_definitions(skewlab_math PUBLIC EIGEN_USE_BLAS)
