// The vector arithmetic of the engine, as one table of functions for each instruction set.
// Sizes are arbitrary and at least 1, pointers need no alignment, and nothing is read or written
// past the stated sizes. Rows of a matrix lie `stride` floats apart.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gecor {

// A matrix is packed in blocks of this many vectors of outputs; the last block may have fewer.
constexpr int kBlockVectors = 4;

// Int8 products take this many inputs at a time, in one 32-bit word.
constexpr int kWordInputs = 4;

// The int8 products of this many words can be summed in 16 bits: see `quantise`.
constexpr int kGroupWords = 4;

// A quantised row holds whole groups of words, and after them one more word for each group: what
// the weights' offset adds to the group's two 16-bit sums, negated.
constexpr int kGroupRoom = kGroupWords + 1;

// The weights of a linear layer in the order that the products read them: by block, then by step,
// then by output. A step is one float input or one word of int8 inputs. Outputs are padded to whole
// vectors, in `scales` and `bias` too.
struct PackedMatrix {
  int outputs;
  int steps;
  const float* values;
  const uint32_t* words;
  const float* scales;
  const float* bias;
};

// What turns a quantised row of inputs back into numbers, and the sum of its integers.
struct RowSummary {
  float scale;
  uint32_t sum;
};

struct Kernels {
  const char* name;

  // One GRU step. `input` and `recurrent` hold 3 * size projections with their biases, in Keras's
  // gate order (z, r, h) with reset_after. `recurrent` is overwritten. `next` may be `previous`.
  void (*gru_gates)(const float* input, float* recurrent, const float* previous, int size,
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

  // The rest serves Linear: the floats in a vector, and what packing adds to each int8 weight.
  int lanes;
  int weight_offset;

  // y[i] = W x[i] + b, for float32 weights.
  void (*multiply)(const PackedMatrix& matrix, const float* x, int x_stride, int count, float* y,
                   int y_stride);

  // Rounds rows of x to int8, each padded with zeros to whole groups, alike on every instruction
  // set. Each half of a word is a pair of inputs. A row's scale brings the magnitudes of each pair
  // to at most 127 in sum, and those of a group's four first halves, or second halves, to at most
  // 254. That costs about a bit, and lets their products with weights from -127 to 127 be summed in
  // 16 bits. A row that is not finite gets a scale of NaN.
  void (*quantise)(const float* x, int stride, int count, int size, uint32_t* words,
                   RowSummary* summaries);

  // y[i] = W x[i] + b, for int8 weights and the rows that `quantise` made.
  void (*multiply_int8)(const PackedMatrix& matrix, const uint32_t* words,
                        const RowSummary* summaries, int count, float* y, int y_stride);
};

// The instruction sets that this CPU can run, slowest first.
std::vector<const Kernels*> supported_kernels();

// The set that GECOR_ISA names, else the fastest. Throws Error if the CPU lacks the one named.
const Kernels& select_kernels();

}  // namespace gecor
