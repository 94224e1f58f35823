#include "common/math/blas.h"

// Declared here because cblas.h may belong to another BLAS that is installed beside OpenBLAS.
extern "C" void openblas_set_num_threads(int threads);

namespace skewlab {

void use_one_blas_thread() { openblas_set_num_threads(1); }

}  // namespace skewlab
