// Rounds a layer's inputs to int8. No step here can fuse a product with a sum, and sums are taken
// in one order, so every instruction set arrives at the same integers.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

constexpr int kGroupInputs = kGroupWords * kWordInputs;
constexpr int kGroupVectors = kGroupInputs / kLanes;

// Zeros fill the other lanes. Built in memory, the vector would stall the load that reads it.
GECOR_INLINE Floats load_at_most(const float* x, int count) {
  if (count >= kLanes) return load<Floats>(x);
  Floats v = {};
  for (int i = 0; i < count; ++i) v = lane_numbers() == i ? splat(x[i]) : v;
  return v;
}

// Calls visit(group, inputs) for each group of a row. Zeros fill the last.
template <typename Visit>
GECOR_INLINE void for_each_group(const float* x, int size, Visit visit) {
  Floats inputs[kGroupVectors];
  ptrdiff_t group = 0;
  for (; size >= kGroupInputs; size -= kGroupInputs, x += kGroupInputs) {
    GECOR_UNROLL
    for (int v = 0; v < kGroupVectors; ++v) inputs[v] = load<Floats>(x + v * kLanes);
    visit(group++, inputs);
  }
  if (size == 0) return;
  GECOR_UNROLL
  for (int v = 0; v < kGroupVectors; ++v) {
    inputs[v] = load_at_most(x + min(v * kLanes, size), size - v * kLanes);
  }
  visit(group, inputs);
}

// The sum of a group's four words, in every word of the result.
template <typename Vector>
GECOR_INLINE Vector add_words(const Vector (&group)[kGroupVectors]) {
  constexpr int kFarthest = kLanes / 2;
  if constexpr (kGroupVectors == 4) {
    return (group[0] + group[2]) + (group[1] + group[3]);
  } else if constexpr (kGroupVectors == 2) {
    const Vector half = group[0] + group[1];
    return half + swap_lanes<kFarthest>(half, EachLane{});
  } else {
    const Vector half = group[0] + swap_lanes<kFarthest>(group[0], EachLane{});
    return half + swap_lanes<kFarthest / 2>(half, EachLane{});
  }
}

template <typename Vector>
GECOR_INLINE Vector add_pairs(Vector v) {
  return v + swap_lanes<1>(v, EachLane{});
}

// The magnitude that is to become 127, and at least 1e-25. As unsigned integers, magnitudes order
// like the numbers, with NaN above infinity.
GECOR_INLINE float row_bound(const float* x, int size) {
  Words bounds = bit_cast<Words>(splat(1e-25f));
  for_each_group(x, size, [&](ptrdiff_t, const Floats(&inputs)[kGroupVectors]) {
    Floats pairs[kGroupVectors];
    GECOR_UNROLL
    for (int v = 0; v < kGroupVectors; ++v) {
      pairs[v] = add_pairs(bit_cast<Floats>(bit_cast<Ints>(inputs[v]) & INT32_MAX));
      bounds = max(bounds, bit_cast<Words>(pairs[v]));
    }
    bounds = max(bounds, bit_cast<Words>(0.5f * add_words(pairs)));
  });
  return bit_cast<float>(max_of_lanes(bounds));
}

template <typename Isa>
GECOR_INLINE RowSummary quantise_row(const float* x, int size, float bound, uint32_t* words,
                                     uint32_t* corrections) {
  constexpr int kFractionBits = 16;  // Conversion truncates, so rounding is left to integers.
  const float inverse = (127 << kFractionBits) / bound;
  uint32_t sum = 0;
  for_each_group(x, size, [&](ptrdiff_t group, const Floats(&inputs)[kGroupVectors]) {
    Ints rounded[kGroupVectors];
    GECOR_UNROLL
    for (int v = 0; v < kGroupVectors; ++v) {
      const Ints fixed = __builtin_convertvector(inputs[v] * inverse, Ints);
      rounded[v] = (fixed + (1 << (kFractionBits - 1))) >> kFractionBits;
      store(words + group * kGroupWords + v * kLanes / kWordInputs, Isa::narrow(rounded[v]));
    }
    const Words halves = bit_cast<Words>(add_pairs(add_words(rounded)));
    sum += halves[0] + halves[2];
    corrections[group] =
        (-halves[0] * Isa::kWeightOffset & 0xffff) | -halves[2] * Isa::kWeightOffset << 16;
  });
  return {bound * (1.0f / 127), sum};
}

template <typename Isa>
void quantise(const float* x, int stride, int count, int size, uint32_t* words,
              RowSummary* summaries) {
  const int groups = (size + kGroupInputs - 1) / kGroupInputs;
  // All the bounds come first, so that the CPU can overlap the rows' long chains of reductions.
  for (ptrdiff_t i = 0; i < count; ++i) summaries[i].scale = row_bound(x + i * stride, size);
  for (ptrdiff_t i = 0; i < count; ++i, words += groups * kGroupRoom) {
    if (summaries[i].scale < kInfinity) {
      summaries[i] = quantise_row<Isa>(x + i * stride, size, summaries[i].scale, words,
                                       words + groups * kGroupWords);
    } else {
      std::memset(words, 0, groups * kGroupRoom * sizeof *words);
      summaries[i] = {__builtin_nanf(""), 0};
    }
  }
}

}  // namespace
}  // namespace gecor
