// Kernels that work element by element, and the softmax.
#pragma once

#include "kernels/vector.h"

namespace gecor {
namespace {

// Volatile, because GCC clamps to a known constant with a comparison and a blend, at twice the
// cost.
struct Bounds {
  const volatile Floats lowest, highest;
};

GECOR_INLINE Floats clamp(Floats x, const Bounds& bounds) {
  return min(bounds.highest, max(bounds.lowest, x));
}

const Bounds kTanhBounds{Floats{} - 8.0f, Floats{} + 8.0f};

// A minimax ratio of polynomials, within 5e-7 of tanh everywhere. NaN stays NaN.
GECOR_INLINE Floats tanh(Floats x) {
  x = clamp(x, kTanhBounds);
  const Floats s = x * x;
  const Floats odd = ((1.14205404e-5f * s + 2.95026274e-3f) * s + 0.129249588f) * s + 1.0f;
  const Floats even =
      (((2.45678109e-7f * s + 2.3856324e-4f) * s + 2.38124318e-2f) * s + 0.462581873f) * s + 1.0f;
  return x * odd / even;
}

// e^x for x <= 0, as 2^n e^r with |r| <= ln(2) / 2, to a relative 3e-7. Below e^-80 it is zero, so
// that a mask gives exactly zero and probabilities stay clear of the slow subnormal numbers.
GECOR_INLINE Floats exp(Floats x) {
  constexpr float kRounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
  constexpr float kLog2E = 1.44269504f;
  constexpr float kLn2High = 0.693359375f;  // Short enough for an exact product with n.
  constexpr float kLn2Low = -2.12194440e-4f;
  const Floats rounded = x * kLog2E + kRounder;
  const Floats n = rounded - kRounder;
  const Floats r = x - n * kLn2High - n * kLn2Low;
  const Floats high = (8.29031483e-3f * r + 4.18979307e-2f) * r + 0.166676362f;
  const Floats exp_r = ((high * r + 0.499991495f) * r + 0.999999707f) * r + 1.0f;
  const Floats two_to_n = bit_cast<Floats>((bit_cast<Words>(rounded) + 127) << 23);
  return x < -80.0f ? Floats{} : exp_r * two_to_n;
}

void tanh_in_place(float* values, int count) {
  fill_places(values, count, [=](auto at) { return tanh(at.read(values)); });
}

void add(const float* row, int size, float* sum) {
  fill_places(sum, size, [=](auto at) { return at.read(sum) + at.read(row); });
}

template <typename Isa>
void add_int8(const int8_t* row, float scale, int size, float* sum) {
  fill_places(sum, size, [=](auto at) {
    const Ints integers = Isa::widen(at.template read<Bytes>(row));
    return at.read(sum) + scale * __builtin_convertvector(integers, Floats);
  });
}

void sum_rows(const float* const* rows, int count, int size, float* sum) {
  constexpr int kVectors = 8;
  ptrdiff_t start = 0;
  for (; start + kVectors * kLanes <= size; start += kVectors * kLanes) {
    Floats sums[kVectors] = {};
    for (int i = 0; i < count; ++i) {
      GECOR_UNROLL
      for (int v = 0; v < kVectors; ++v) sums[v] += load<Floats>(rows[i] + start + v * kLanes);
    }
    GECOR_UNROLL
    for (int v = 0; v < kVectors; ++v) store(sum + start + v * kLanes, sums[v]);
  }
  if (start == size) return;
  fill_places(sum + start, size - start, [=](auto at) {
    Floats sums = {};
    for (int i = 0; i < count; ++i) sums += at.read(rows[i] + start);
    return sums;
  });
}

// The largest value that is not NaN, else -infinity.
GECOR_INLINE float largest(const float* values, int count) {
  const Floats lowest = splat(-kInfinity);
  Floats best = lowest;
  for_each_place(count, [&](auto at) { best = max(at.fresh(at.read(values), lowest), best); });
  return max_of_lanes(best);
}

float softmax(float* scores, int count) {
  const float peak = largest(scores, count);
  Floats sums = {};
  fill_places(scores, count, [&](auto at) {
    const Floats weights = exp(at.read(scores) - peak);
    sums += at.fresh(weights, Floats{});
    return weights;
  });
  const float sum = sum_of_lanes(sums);
  const float inverse = 1.0f / sum;
  fill_places(scores, count, [=](auto at) { return at.read(scores) * inverse; });
  return peak + __builtin_logf(sum);
}

int argmax(const float* values, int count) {
  const float peak = largest(values, count);
  // Counted from the end, the first match is the largest, and no match at all (only NaN) is zero.
  Ints from_end = {};
  for_each_place(count, [&](auto at) {
    const Ints distances = static_cast<int>(count - at.index) - lane_numbers();
    from_end = max(from_end, distances & (at.read(values) == peak));
  });
  const int distance = max_of_lanes(from_end);
  return distance > 0 ? count - distance : 0;
}

}  // namespace
}  // namespace gecor
