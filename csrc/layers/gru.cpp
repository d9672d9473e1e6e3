#include "layers/gru.h"

namespace gecor {
namespace {

enum class Direction { kForward, kBackward };

// Reads the first columns of `input`, and writes the first columns of `states`.
void run_gru(const Kernels& kernels, const Linear& recurrent, Direction direction, Rows input,
             Rows states, Arena& arena) {
  if (input.count == 0) return;
  const Arena::Scope scope(arena);
  const int first = direction == Direction::kForward ? 0 : input.count - 1;
  const int step = direction == Direction::kForward ? 1 : -1;
  kernels.gru_sequence(
      recurrent.matrix(),
      {input.count, input[first], step * input.width, states[first], step * states.width,
       arena.take<float>(recurrent.outputs()), arena.take<uint32_t>(row_room(recurrent.inputs()))});
}

Rows from_column(Rows rows, int column) { return {rows.data + column, rows.count, rows.width}; }

}  // namespace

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
  run_gru(kernels_, recurrent_, Direction::kForward, scratch.apply(input_, inputs), states,
          scratch.arena);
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

// One direction at a time, since the first-level cache may hold the weights of only one.
void BidirectionalGru::encode_projected(Rows input, Rows states, Scratch& scratch) const {
  const int size = forward_.inputs();
  run_gru(kernels_, forward_, Direction::kForward, input, states, scratch.arena);
  run_gru(kernels_, backward_, Direction::kBackward, from_column(input, 3 * size),
          from_column(states, size), scratch.arena);
}

}  // namespace gecor
