// Assembles the kernels for one instruction set. Its source file defines GECOR_VECTOR_BYTES,
// includes this header, and describes the rest in a struct `Isa`:
//
//   kFloatRows, kInt8Rows   how many rows of a product fit the registers at once
//   kInt8Vectors            and how many vectors of outputs, for int8
//   kUnsignedInputs         whether the inputs are to have kInputOffset added
//   add_dots(sum, w, x)     adds to each lane the dot product of its four bytes of w and of x
//   kShortSums              whether it keeps each half's two bytes apart instead, in 16 bits
//   add_halves(v)           if so, the sum of each lane's two halves
//   widen, narrow           convert int8 lanes to int32, and int32 lanes from -128 to 127 or from
//                           0 to 255, as the inputs are, to bytes
#pragma once

#include "kernels/activations.h"
#include "kernels/attention.h"
#include "kernels/gru.h"
#include "kernels/instruction_sets.h"
#include "kernels/products.h"
#include "kernels/quantise.h"

namespace gecor {
namespace {

template <typename Isa>
constexpr Kernels make_kernels(const char* name) {
  Kernels kernels{};
  kernels.name = name;
  kernels.gru_gates = gru_gates<Precise>;
  kernels.gru_sequence = gru_sequence<Isa>;
  kernels.dot_scores = dot_scores;
  kernels.additive_scores = additive_scores;
  kernels.weighted_sum = weighted_sum;
  kernels.softmax = softmax;
  kernels.tanh = tanh_in_place;
  kernels.add = add;
  kernels.add_int8 = add_int8<Isa>;
  kernels.sum_rows = sum_rows;
  kernels.argmax = argmax;
  kernels.lanes = kLanes;
  kernels.int8_vectors = Isa::kInt8Vectors;
  kernels.input_offset = Isa::kUnsignedInputs ? kInputOffset : 0;
  kernels.short_sums = Isa::kShortSums;
  kernels.multiply = multiply<Isa>;
  kernels.quantise = quantise<Isa>;
  kernels.multiply_int8 = multiply_int8<Isa>;
  return kernels;
}

}  // namespace
}  // namespace gecor
