// Any CPU: the compiler maps these vectors to what the architecture always has.
#define GECOR_VECTOR_BYTES 16
#include "kernels/table.h"

namespace gecor {
namespace {

struct Portable {
  static constexpr int kFloatRows = 2;
  static constexpr int kInt8Rows = 2;
  static constexpr int kInt8Vectors = 4;
  static constexpr bool kUnsignedInputs = false;
  static constexpr bool kShortSums = false;

  using Shorts = int16_t __attribute__((vector_size(GECOR_VECTOR_BYTES)));

  static GECOR_INLINE Shorts high_bytes(Words v) { return bit_cast<Shorts>(v) >> 8; }
  static GECOR_INLINE Words high_halves(Words v) {
    return bit_cast<Words>(bit_cast<Ints>(v) >> 16);
  }

  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
    const Words pairs =
        bit_cast<Words>(high_bytes(w) * high_bytes(x) + high_bytes(w << 8) * high_bytes(x << 8));
    return sum + high_halves(pairs) + high_halves(pairs << 16);
  }

  static GECOR_INLINE Ints widen(Bytes v) { return __builtin_convertvector(v, Ints); }
  static GECOR_INLINE Bytes narrow(Ints v) { return __builtin_convertvector(v, Bytes); }
};

}  // namespace

constexpr Kernels kPortableKernels = make_kernels<Portable>("portable");

}  // namespace gecor
