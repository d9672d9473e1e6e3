#include "layers/gru.h"

#include <algorithm>

namespace gecor {

GruCell::GruCell(const Weights& weights, const std::string& name, int inputs, int size)
    : kernels_(weights.kernels),
      input_(weights.linear(name + ".input", 3 * size, inputs)),
      recurrent_(weights.linear(name + ".recurrent", 3 * size, size)) {}

void GruCell::step(Rows inputs, Rows states, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  const Rows input = scratch.apply(input_, inputs), recurrent = scratch.apply(recurrent_, states);
  for (int i = 0; i < states.count; ++i) {
    kernels_.gru_gates(input[i], recurrent[i], states[i], recurrent_.inputs(), states[i]);
  }
}

void GruCell::encode(Rows inputs, Rows states, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  const Rows input = scratch.apply(input_, inputs), recurrent = scratch.arena.rows(1, input.width);
  float* state = scratch.arena.take<float>(states.width);
  std::fill_n(state, states.width, 0.0f);
  for (int i = 0; i < inputs.count; state = states[i++]) {
    recurrent_.apply(state, states.width, 1, recurrent.data, recurrent.width, scratch.linear);
    kernels_.gru_gates(input[i], recurrent.data, state, states.width, states[i]);
  }
}

BidirectionalGru::BidirectionalGru(const Weights& weights, const std::string& name, int inputs,
                                   int size)
    : kernels_(weights.kernels),
      input_(weights.linear(name + ".input", 6 * size, inputs)),
      forward_(weights.linear(name + ".forward", 3 * size, size)),
      backward_(weights.linear(name + ".backward", 3 * size, size)) {}

void BidirectionalGru::encode(Rows inputs, Rows states, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  encode_projected(scratch.apply(input_, inputs), states, scratch);
}

void BidirectionalGru::encode_projected(Rows input, Rows states, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  const int size = forward_.inputs();
  const Rows recurrent = scratch.arena.rows(2, 3 * size);
  float* zeros = scratch.arena.take<float>(size);
  std::fill_n(zeros, size, 0.0f);

  // The directions share a loop, so that one's arithmetic fills the other's waits.
  const float *left = zeros, *right = zeros;
  for (int i = 0, j = input.count - 1; j >= 0; ++i, --j) {
    forward_.apply(left, size, 1, recurrent[0], recurrent.width, scratch.linear);
    backward_.apply(right, size, 1, recurrent[1], recurrent.width, scratch.linear);
    kernels_.gru_gates(input[i], recurrent[0], left, size, states[i]);
    kernels_.gru_gates(input[j] + 3 * size, recurrent[1], right, size, states[j] + size);
    left = states[i];
    right = states[j] + size;
  }
}

}  // namespace gecor
