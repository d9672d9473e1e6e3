// Kernels that score the rows of a memory and mix them.
#pragma once

#include "kernels/activations.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

// scores[i] = the sum over places of the two factors' product, for `Rows` keys side by side.
template <int Rows, typename KeyFactor>
GECOR_INLINE void score_rows(const float* keys, ptrdiff_t stride, const float* shared_factor,
                             int size, float* scores, KeyFactor key_factor) {
  Floats sums[Rows] = {};
  for_each_place(size, [&](auto at) {
    const Floats shared = at.fresh(at.read(shared_factor), Floats{});
    GECOR_UNROLL
    for (int i = 0; i < Rows; ++i) sums[i] += shared * key_factor(at, keys + i * stride);
  });
  GECOR_UNROLL
  for (int i = 0; i < Rows; ++i) scores[i] = sum_of_lanes(sums[i]);
}

template <typename KeyFactor>
GECOR_INLINE void score(const float* keys, ptrdiff_t stride, int count, const float* shared_factor,
                        int size, float* scores, KeyFactor key_factor) {
  int i = 0;
  for (; i + 4 <= count; i += 4) {
    score_rows<4>(keys + i * stride, stride, shared_factor, size, scores + i, key_factor);
  }
  for (; i < count; ++i) {
    score_rows<1>(keys + i * stride, stride, shared_factor, size, scores + i, key_factor);
  }
}

void dot_scores(const float* keys, int stride, int count, const float* query, int size,
                float* scores) {
  score(keys, stride, count, query, size, scores,
        [](auto at, const float* key) { return at.fresh(at.read(key), Floats{}); });
}

void additive_scores(const float* keys, int stride, int count, const float* query, const float* v,
                     int size, float* scores) {
  score(keys, stride, count, v, size, scores,
        [=](auto at, const float* key) { return tanh(at.read(key) + at.read(query)); });
}

// Mixes `Vectors` places from `start` on. Any that would pass the end are moved back to fit.
template <int Vectors>
GECOR_INLINE void mix_columns(const float* values, ptrdiff_t stride, int count,
                              const float* weights, int start, int size, float* sum) {
  WholePlace places[Vectors];
  GECOR_UNROLL
  for (int v = 0; v < Vectors; ++v) places[v] = {min(start + v * kLanes, size - kLanes)};
  Floats sums[Vectors] = {};
  for (int i = 0; i < count; ++i) {
    GECOR_UNROLL
    for (int v = 0; v < Vectors; ++v) sums[v] += weights[i] * places[v].read(values + i * stride);
  }
  GECOR_UNROLL
  for (int v = 0; v < Vectors; ++v) places[v].write(sum, sums[v]);
}

void weighted_sum(const float* values, int stride, int count, const float* weights, int size,
                  float* sum) {
  if (size < kLanes) {
    const ShortPlace all{size};
    Floats sums = {};
    for (ptrdiff_t i = 0; i < count; ++i) sums += weights[i] * all.read(values + i * stride);
    return all.write(sum, sums);
  }
  int start = 0;
  for (; size - start > 4 * kLanes; start += 8 * kLanes) {
    mix_columns<8>(values, stride, count, weights, start, size, sum);
  }
  if (start < size) mix_columns<4>(values, stride, count, weights, start, size, sum);
}

}  // namespace
}  // namespace gecor
