// Rounds a layer's inputs to int8. Every product here that could fuse with a sum is exact, and sums
// are taken in one order, so every instruction set arrives at the same integers.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

constexpr int kGroupInputs = kGroupWords * kWordInputs;
constexpr int kChunkInputs = 16;  // The widest vector.
constexpr int kChunkVectors = kChunkInputs / kLanes;

// Zeros fill the other lanes. Built in memory, the vector would stall the load that reads it.
GECOR_INLINE Floats load_at_most(const float* x, int count) {
  if (count >= kLanes) return load<Floats>(x);
  Floats v = {};
  for (int i = 0; i < count; ++i) v = lane_numbers() == i ? splat(x[i]) : v;
  return v;
}

// The product of two such numbers is exact.
template <typename Number, typename Bits>
GECOR_INLINE Number first_12_bits(Number x) {
  return bit_cast<Number>(bit_cast<Bits>(x) & 0xfffff000);
}

// The sum of a chunk's four words, in every word of the result.
GECOR_INLINE Floats add_words(const Floats (&chunk)[kChunkVectors]) {
  constexpr int kFarthest = kLanes / 2;
  if constexpr (kChunkVectors == 4) {
    return (chunk[0] + chunk[2]) + (chunk[1] + chunk[3]);
  } else if constexpr (kChunkVectors == 2) {
    const Floats half = chunk[0] + chunk[1];
    return half + swap_lanes<kFarthest>(half, EachLane{});
  } else {
    const Floats half = chunk[0] + swap_lanes<kFarthest>(chunk[0], EachLane{});
    return half + swap_lanes<kFarthest / 2>(half, EachLane{});
  }
}

// Calls visit(offset, inputs) for each vector of a row, and returns the squared length of the row's
// longest half. As unsigned integers, squares order like the numbers, with NaN above infinity.
template <typename Visit>
GECOR_INLINE float measure(const float* x, int size, Visit visit) {
  Words longest = {};
  for (ptrdiff_t first = 0; first < size; first += kGroupInputs) {
    Floats squares[kChunkVectors] = {};
    const auto take = [&](int v, Floats loaded) {
      const Floats inputs = first_12_bits<Floats, Words>(loaded);
      squares[v % kChunkVectors] += inputs * inputs;
      visit(first + v * kLanes, inputs);
    };
    const float* group = x + first;
    if (const int left = size - first; left >= kGroupInputs) {
      GECOR_UNROLL
      for (int v = 0; v < kGroupInputs / kLanes; ++v) take(v, load<Floats>(group + v * kLanes));
    } else {
      GECOR_UNROLL
      for (int v = 0; v < kGroupInputs / kLanes; ++v) {
        if (v * kLanes < left) take(v, load_at_most(group + v * kLanes, left - v * kLanes));
      }
    }
    const Floats word = add_words(squares);
    longest = max(longest, bit_cast<Words>(word + swap_lanes<1>(word, EachLane{})));
  }
  return bit_cast<float>(max(longest, swap_lanes<2>(longest, EachLane{}))[0]);
}

// Returns what `measure` does, which costs nothing if it is not used.
template <typename Isa>
GECOR_INLINE float round_row(const float* x, int size, float gain, uint32_t* words) {
  constexpr float kRounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
  constexpr uint32_t kZero =
      bit_cast<uint32_t>(kRounder) - (Isa::kUnsignedInputs ? kInputOffset : 0);
  return measure(x, size, [=](ptrdiff_t offset, Floats inputs) {
    const Words integers = bit_cast<Words>(inputs * gain + kRounder) - kZero;
    store(reinterpret_cast<char*>(words) + offset, Isa::narrow(bit_cast<Ints>(integers)));
  });
}

GECOR_INLINE float gain_for(float length, float squared_length) {
  if (!(squared_length < kInfinity)) return __builtin_nanf("");
  return first_12_bits<float, uint32_t>(length / __builtin_sqrtf(max(squared_length, 1e-30f)));
}

template <typename Isa>
void quantise(const float* x, int stride, int count, int size, float length, uint32_t* words,
              float* gains) {
  // All the gains come first, so that the CPU can overlap the rows' long chains of reductions.
  for (ptrdiff_t i = 0; i < count; ++i) {
    gains[i] = gain_for(length, measure(x + i * stride, size, [](ptrdiff_t, Floats) {}));
  }
  for (ptrdiff_t i = 0; i < count; ++i) {
    round_row<Isa>(x + i * stride, size, gains[i], words + i * row_room(size));
  }
}

// For one row of a series. The last row's gain stays unless it is too high, so the CPU guesses that
// it will, and does not wait for the length. A series starts with a gain of infinity.
template <typename Isa>
GECOR_INLINE void quantise_next(const float* x, int size, float length, uint32_t* words,
                                float& gain) {
  constexpr float kHeadroom = 0.9f;  // Without it, every new record would mean rounding twice.
  const float squared_length = round_row<Isa>(x, size, gain, words);
  if (__builtin_expect(squared_length * gain * gain <= length * length, true)) return;
  gain = gain_for(kHeadroom * length, squared_length);
  round_row<Isa>(x, size, gain, words);
}

}  // namespace
}  // namespace gecor
