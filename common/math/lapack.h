// LAPACK's C interface, with C++'s complex numbers in place of C's.
#pragma once

#include <complex>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>
