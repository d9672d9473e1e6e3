// AVX2 with FMA, compiled once as it is and once with GECOR_DOT_PRODUCTS for AVX-VNNI.
#include <immintrin.h>

#define GECOR_VECTOR_BYTES 32
#include "kernels/table.h"

namespace gecor {
namespace {

struct Avx2 {
  static constexpr int kFloatRows = 3;
  static constexpr bool kUnsignedInputs = true;

#ifdef GECOR_DOT_PRODUCTS
  // Each sum waits for its own last product, so even a single row needs many of them.
  static constexpr int kInt8Rows = 1;
  static constexpr int kInt8Vectors = 12;
  static constexpr bool kShortSums = false;

  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
    return bit_cast<Words>(_mm256_dpbusd_avx_epi32(bit_cast<__m256i>(sum), bit_cast<__m256i>(x),
                                                   bit_cast<__m256i>(w)));
  }
#else
  static constexpr int kInt8Rows = 2;
  static constexpr int kInt8Vectors = 6;
  // Widening to 32 bits takes the multiplier too, so doing it once a group saves almost half.
  static constexpr bool kShortSums = true;

  // maddubs saturates at 32767, but `quantise` holds a pair of products to 258 * 127.
  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
    const __m256i pairs = _mm256_maddubs_epi16(bit_cast<__m256i>(x), bit_cast<__m256i>(w));
    // Left free, GCC does a group's products first, and runs out of registers.
    return in_register(bit_cast<Words>(_mm256_add_epi16(bit_cast<__m256i>(sum), pairs)));
  }

  static GECOR_INLINE Words add_halves(Words v) {
    return bit_cast<Words>(_mm256_madd_epi16(bit_cast<__m256i>(v), _mm256_set1_epi16(1)));
  }
#endif

  static GECOR_INLINE Ints widen(Bytes v) {
    return bit_cast<Ints>(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(bit_cast<int64_t>(v))));
  }

  static GECOR_INLINE Bytes narrow(Ints v) {
    const __m256i ints = bit_cast<__m256i>(v);
    const __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(ints), _mm256_extracti128_si256(ints, 1));
    return bit_cast<Bytes>(_mm_cvtsi128_si64(_mm_packus_epi16(shorts, shorts)));
  }
};

}  // namespace

#ifdef GECOR_DOT_PRODUCTS
constexpr Kernels kAvxVnniKernels = make_kernels<Avx2>("avxvnni");
#else
constexpr Kernels kAvx2Kernels = make_kernels<Avx2>("avx2");
#endif

}  // namespace gecor
