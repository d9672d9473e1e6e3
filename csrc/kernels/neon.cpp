// NEON, compiled once as it is and once with GECOR_DOT_PRODUCTS for the dot-product extension.
#include <arm_neon.h>

#define GECOR_VECTOR_BYTES 16
#include "kernels/table.h"

namespace gecor {
namespace {

struct Neon {
  static constexpr int kFloatRows = 5;
  static constexpr int kInt8Rows = 4;
  static constexpr int kInt8Vectors = 4;
  static constexpr bool kUnsignedInputs = false;
  static constexpr bool kShortSums = false;

  static GECOR_INLINE Words add_dots(Words sum, Words w, Words x) {
    const int8x16_t a = bit_cast<int8x16_t>(w);
    const int8x16_t b = bit_cast<int8x16_t>(x);
#ifdef GECOR_DOT_PRODUCTS
    return bit_cast<Words>(vdotq_s32(bit_cast<int32x4_t>(sum), a, b));
#else
    const int16x8_t pairs =
        vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b));
    return bit_cast<Words>(vpadalq_s16(bit_cast<int32x4_t>(sum), pairs));
#endif
  }

  static GECOR_INLINE Ints widen(Bytes v) {
    const int16x8_t shorts = vmovl_s8(vcreate_s8(bit_cast<uint32_t>(v)));
    return bit_cast<Ints>(vmovl_s16(vget_low_s16(shorts)));
  }

  static GECOR_INLINE Bytes narrow(Ints v) {
    const int16x4_t shorts = vmovn_s32(bit_cast<int32x4_t>(v));
    const int8x8_t bytes = vmovn_s16(vcombine_s16(shorts, shorts));
    return bit_cast<Bytes>(vget_lane_u32(vreinterpret_u32_s8(bytes), 0));
  }
};

}  // namespace

#ifdef GECOR_DOT_PRODUCTS
constexpr Kernels kNeonDotprodKernels = make_kernels<Neon>("neon-dotprod");
#else
constexpr Kernels kNeonKernels = make_kernels<Neon>("neon");
#endif

}  // namespace gecor
