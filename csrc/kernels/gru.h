// The GRU's gates, and its whole loop over a sequence.
#pragma once

#include "kernels/activations.h"
#include "kernels/products.h"
#include "kernels/quantise.h"

namespace gecor {
namespace {

struct Precise {
  static GECOR_INLINE Floats tanh(Floats x) { return gecor::tanh(x); }
  static GECOR_INLINE Floats sigmoid(Floats x) { return 0.5f * tanh(0.5f * x) + 0.5f; }
};

const Bounds kRoughBounds[] = {{Floats{} - 5.2f, Floats{} + 5.2f},
                               {Floats{} - 10.4f, Floats{} + 10.4f}};

// A shorter ratio, within 7e-5. It reaches 1 at its bound, so that a shut gate leaks nothing.
struct Rough {
  // tanh(x / K) / K, with K folded into the coefficients.
  template <int K>
  static GECOR_INLINE Floats stretched_tanh(Floats x) {
    constexpr float k = K * K;
    x = clamp(x, kRoughBounds[K - 1]);
    const Floats s = x * x;
    const Floats odd = (0.0514441826f / k * s + 8.07747748f) * s + 79.4949091f * k;
    const Floats even = (s + 34.5437331f * k) * s + 79.5001962f * k * k;
    return x * (odd / even);
  }

  static GECOR_INLINE Floats tanh(Floats x) { return stretched_tanh<1>(x); }
  static GECOR_INLINE Floats sigmoid(Floats x) { return stretched_tanh<2>(x) + 0.5f; }
};

// In one pass, the chain from the reset gate to the candidate is too long for the CPU to overlap.
template <typename Curves>
GECOR_INLINE void gru_gates(const float* input, float* recurrent, const float* previous, int size,
                            float* next) {
  float* candidates = recurrent + 2 * size;
  fill_places(candidates, size, [=](auto at) {
    const Floats reset = Curves::sigmoid(at.read(input + size) + at.read(recurrent + size));
    return at.read(input + 2 * size) + reset * at.read(candidates);
  });
  fill_places(next, size, [=](auto at) {
    const Floats update = Curves::sigmoid(at.read(input) + at.read(recurrent));
    const Floats candidate = Curves::tanh(at.read(candidates));
    return candidate + update * (at.read(previous) - candidate);
  });
}

// Each part of a step waits for the last, so the set-up of a call would show in full. It is a sixth
// of a step, and is done here once.
template <typename Isa>
void gru_sequence(const PackedMatrix& weights, const GruSequence& rows) {
  const PackedMatrix matrix = weights;  // No store can change a copy, so it stays in registers.
  const auto [count, inputs, input_stride, states, state_stride, recurrent, words] = rows;
  const int size = matrix.outputs / 3;
  const float* state = states;
  std::memset(states, 0, size * sizeof(float));
  float gain = kInfinity;
  for (ptrdiff_t i = 0; i < count; ++i) {
    const float* input = inputs + i * input_stride;
    float* next = states + i * state_stride;
    if (matrix.values) {
      multiply<Isa>(matrix, state, 0, 1, recurrent, 0);
      gru_gates<Precise>(input, recurrent, state, size, next);
    } else {
      quantise_next<Isa>(state, size, matrix.input_length, words, gain);
      int8_multiplication<Isa>(matrix, words, &gain, 1, recurrent, 0).run_inline();
      gru_gates<Rough>(input, recurrent, state, size, next);
    }
    state = next;
  }
}

}  // namespace
}  // namespace gecor
