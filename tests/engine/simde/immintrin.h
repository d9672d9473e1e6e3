// Stands in for the compiler's header, so that the newer kernels run unchanged on any CPU.
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// SIMDe 0.7.4, which Debian 12 has, gets one alias wrong and lacks three intrinsics.
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

// The same operation as AVX-512's of this width, in another encoding.
#undef _mm256_dpbusd_avx_epi32
#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32

#undef _mm512_maskz_cvtepi8_epi32
inline __m512i _mm512_maskz_cvtepi8_epi32(simde__mmask16 mask, __m128i bytes) {
  const __m256i low = _mm256_cvtepi8_epi32(bytes);
  const __m256i high = _mm256_cvtepi8_epi32(_mm_unpackhi_epi64(bytes, bytes));
  return _mm512_maskz_mov_epi32(mask, _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1));
}

#undef _mm512_maskz_cvtepi32_epi8
inline __m128i _mm512_maskz_cvtepi32_epi8(simde__mmask16 mask, __m512i integers) {
  int32_t wide[16];
  int8_t bytes[16];
  _mm512_storeu_si512(wide, _mm512_maskz_mov_epi32(mask, integers));
  for (int i = 0; i < 16; ++i) bytes[i] = static_cast<int8_t>(wide[i]);
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}
