// AVX-512 F, BW and VL, compiled once as it is and once with GECOR_DOT_PRODUCTS for VNNI.
#include <immintrin.h>

#define GECOR_VECTOR_BYTES 64
#include "kernels/table.h"

namespace gecor {
namespace {

struct Avx512 {
  static constexpr int kFloatRows = 6;
  static constexpr int kInt8Rows = 4;
  static constexpr int kInt8Vectors = 6;
  static constexpr bool kUnsignedInputs = true;
  static constexpr bool kShortSums = false;

  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
#ifdef GECOR_DOT_PRODUCTS
    // Left free, GCC copies every sum at every step, and runs out of registers.
    return in_register(bit_cast<Words>(
        _mm512_dpbusd_epi32(bit_cast<__m512i>(sum), bit_cast<__m512i>(x), bit_cast<__m512i>(w))));
#else
    // maddubs saturates at 32767, but `quantise` holds a pair of products to 258 * 127.
    const __m512i pairs = _mm512_maddubs_epi16(bit_cast<__m512i>(x), bit_cast<__m512i>(w));
    return sum + bit_cast<Words>(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
#endif
  }

  // The unmasked intrinsic draws a false warning from GCC 12, and compiles to the same.
  static GECOR_INLINE Ints widen(Bytes v) {
    return bit_cast<Ints>(_mm512_maskz_cvtepi8_epi32(0xffff, bit_cast<__m128i>(v)));
  }

  // GCC 12 makes __builtin_convertvector move one lane at a time.
  static GECOR_INLINE Bytes narrow(Ints v) {
    return bit_cast<Bytes>(_mm512_maskz_cvtepi32_epi8(0xffff, bit_cast<__m512i>(v)));
  }
};

}  // namespace

#ifdef GECOR_DOT_PRODUCTS
constexpr Kernels kAvx512VnniKernels = make_kernels<Avx512>("avx512vnni");
#else
constexpr Kernels kAvx512Kernels = make_kernels<Avx512>("avx512");
#endif

}  // namespace gecor
