// The vector arithmetic of the engine, as one table of functions for each instruction set.
// Sizes are arbitrary and at least 1, pointers need no alignment, and nothing is read or written
// past the stated sizes. Rows of a matrix lie `stride` floats apart.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gecor {

struct Kernels {
  const char* name;

  // One GRU step. `input` and `recurrent` hold 3 * size projections with their biases, in Keras's
  // gate order (z, r, h) with reset_after. `next` may be `previous`.
  void (*gru_gates)(const float* input, const float* recurrent, const float* previous, int size,
                    float* next);

  // scores[i] = keys[i] . query
  void (*dot_scores)(const float* keys, int stride, int count, const float* query, int size,
                     float* scores);

  // scores[i] = v . tanh(keys[i] + query)
  void (*additive_scores)(const float* keys, int stride, int count, const float* query,
                          const float* v, int size, float* scores);

  // sum = the sum over i of weights[i] * values[i]
  void (*weighted_sum)(const float* values, int stride, int count, const float* weights, int size,
                       float* sum);

  // Turns scores into probabilities in place, and returns the log of the sum of their exponentials.
  float (*softmax)(float* scores, int count);

  void (*tanh)(float* values, int count);

  // sum += row, and sum += scale * row
  void (*add)(const float* row, int size, float* sum);
  void (*add_int8)(const int8_t* row, float scale, int size, float* sum);

  // The index of the first largest value.
  int (*argmax)(const float* values, int count);
};

// The instruction sets that this CPU can run, slowest first.
std::vector<const Kernels*> supported_kernels();

// The set that GECOR_ISA names, else the fastest. Throws Error if the CPU lacks the one named.
const Kernels& select_kernels();

}  // namespace gecor
