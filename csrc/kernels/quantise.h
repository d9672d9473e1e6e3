// Rounds a layer's inputs to int8. No step here can fuse a product with a sum, so every instruction
// set arrives at the same integers.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

// The bits of |x|. As integers they order like the numbers, with NaN above infinity.
GECOR_INLINE Ints magnitude(Floats x) { return bit_cast<Ints>(x) & INT32_MAX; }

// The largest magnitude of a value or of the sum of a pair, and at least 1e-30.
GECOR_INLINE float pair_bound(const float* x, int size) {
  Ints bound = max(magnitude(splat(x[size - 1])), magnitude(splat(1e-30f)));
  // An even size keeps the pairs together in the last place.
  for_each_place(size & ~1, [&](auto at) {
    const Floats values = at.read(x);
    const Floats pairs = values + swap_lanes<1>(values, EachLane{});
    bound = max(bound, max(magnitude(values), magnitude(pairs)));
  });
  return bit_cast<float>(max_of_lanes(bound));
}

template <typename Isa>
GECOR_INLINE RowSummary quantise_row(const float* x, int size, float bound, int8_t* integers) {
  if (!(bound < kInfinity)) {
    std::memset(integers, 0, size);
    return {__builtin_nanf(""), 0};
  }
  const float doubled_inverse = 2 * 127 / bound;
  Ints sums = {};
  fill_places(integers, size, [&](auto at) {
    // Conversion truncates. One more bit, then a step away from zero, rounds to the nearest.
    const Ints doubled = __builtin_convertvector(at.read(x) * doubled_inverse, Ints);
    const Ints rounded = (doubled + 1 + (doubled >> 31)) >> 1;
    sums += at.fresh(rounded, Ints{});
    return Isa::narrow(rounded);
  });
  return {bound * (1.0f / 127), sum_of_lanes(bit_cast<Words>(sums))};
}

template <typename Isa>
void quantise(const float* x, int stride, int count, int size, uint32_t* words,
              RowSummary* summaries) {
  const int steps = (size + kWordInputs - 1) / kWordInputs;
  // All the bounds come first, so that the CPU can overlap the rows' long chains of reductions.
  for (ptrdiff_t i = 0; i < count; ++i) summaries[i].scale = pair_bound(x + i * stride, size);
  for (ptrdiff_t i = 0; i < count; ++i, words += steps) {
    words[steps - 1] = 0;
    summaries[i] = quantise_row<Isa>(x + i * stride, size, summaries[i].scale,
                                     reinterpret_cast<int8_t*>(words));
  }
}

}  // namespace
}  // namespace gecor
