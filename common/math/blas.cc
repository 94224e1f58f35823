#include "common/math/blas.h"

// Declared here because cblas.h may belong to another BLAS that is installed beside OpenBLAS.
extern "C" void openblas_set_num_threads(int threads);
// Only the builds of OpenBLAS that have their own workers define this.
extern "C" __attribute__((weak)) int blas_thread_shutdown_();

namespace skewlab {

void use_one_blas_thread() {
  openblas_set_num_threads(1);
  // The workers start as the library loads, and would spin for longer than most commands take.
  if (blas_thread_shutdown_ != nullptr) {
    blas_thread_shutdown_();
  }
}

}  // namespace skewlab
