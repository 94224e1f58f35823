#pragma once

namespace skewlab {

// Keeps OpenBLAS on the calling thread, so that results do not depend on the number of cores and
// its workers do not compete with a node's loop. Call it once, before any mathematics.
void use_one_blas_thread();

}  // namespace skewlab
