// The tables of kernels. A build defines only those of its architecture. They are constants, so no
// code of an instruction set runs before it is chosen.
#pragma once

#include "kernels/kernels.h"

namespace gecor {

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvxVnniKernels;
extern const Kernels kAvx512Kernels;
extern const Kernels kAvx512VnniKernels;
extern const Kernels kNeonKernels;
extern const Kernels kNeonDotprodKernels;
extern const Kernels kSimd128Kernels;

}  // namespace gecor
