// WebAssembly's SIMD128, which has no product of bytes.
#include <wasm_simd128.h>

#define GECOR_VECTOR_BYTES 16
#include "kernels/table.h"

namespace gecor {
namespace {

struct Simd128 {
  // The browser allots the registers, and on x86-64 it spills the sums of a taller tile.
  static constexpr int kFloatRows = 2;
  static constexpr int kInt8Rows = 1;
  static constexpr int kInt8Vectors = 6;
  static constexpr bool kUnsignedInputs = false;
  static constexpr bool kShortSums = false;

  static GECOR_INLINE Words dot(v128_t w, v128_t x) {
    return bit_cast<Words>(wasm_i32x4_dot_i16x8(w, x));
  }

  // Each weight is left in the high byte of its half, which takes one instruction and makes the sum
  // 256 times too large. By `quantise`'s bound, 32 bits hold that for any 6,144 inputs. Unpacking
  // the inputs serves a whole row of a tile.
  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
    const v128_t inputs = bit_cast<v128_t>(x);
    const v128_t low = wasm_i16x8_shr(wasm_i16x8_shl(inputs, 8), 8);
    return sum + dot(wasm_i16x8_shl(bit_cast<v128_t>(w), 8), low) +
           dot(bit_cast<v128_t>(w & 0xff00ff00), wasm_i16x8_shr(inputs, 8));
  }

  static GECOR_INLINE Ints widen(Bytes v) {
    const v128_t shorts = wasm_i16x8_extend_low_i8x16(wasm_i32x4_splat(bit_cast<int32_t>(v)));
    return wasm_i32x4_extend_low_i16x8(shorts);
  }

  static GECOR_INLINE Bytes narrow(Ints v) {
    const v128_t shorts = wasm_i16x8_narrow_i32x4(v, v);
    return bit_cast<Bytes>(wasm_i32x4_extract_lane(wasm_i8x16_narrow_i16x8(shorts, shorts), 0));
  }
};

template <>
constexpr int kSumShift<Simd128> = 8;

}  // namespace

constexpr Kernels kSimd128Kernels = make_kernels<Simd128>("simd128");

}  // namespace gecor
