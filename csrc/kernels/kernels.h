// The vector arithmetic of the engine, as one table of functions for each instruction set.
// Sizes are arbitrary and at least 1, pointers need no alignment, and nothing is read or written
// past the stated sizes. Rows of a matrix lie `stride` floats apart.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gecor {

// A matrix is packed in blocks of some vectors of outputs, for float32 this many. The last block
// may have fewer.
constexpr int kFloatVectors = 4;

// Int8 products take this many inputs at a time, in one 32-bit word. A word has two halves.
constexpr int kWordInputs = 4;

// The products in the first halves of this many words, or in their second halves, can be summed in
// 16 bits: see `quantise`.
constexpr int kGroupWords = 12;

// The longest that a half of a group may be. With kInputOffset added, where an instruction wants
// unsigned inputs, none is then negative and two sum to at most 258, which 16 bits hold 127 times.
constexpr float kLongestHalf = 74;
constexpr int kInputOffset = 76;

// A quantised row has room for a multiple of four words, since a vector may hold so many.
static constexpr int row_room(int inputs) { return (inputs + 15) / 16 * 4; }

// The weights of a linear layer in the order that the products read them: by block, then by step,
// then by output. Outputs are padded to whole vectors, in `scales` and `bias` too.
//
// A step is one float input or one word of int8 inputs. An int8 sum opens with one more step, which
// holds what the inputs' offset will add to it, negated. With `short_sums`, each group has two such
// sums of 16 bits; otherwise a whole row has one.
struct PackedMatrix {
  int outputs;
  int steps;  // of the inputs
  const float* values;
  const uint32_t* words;
  const float* scales;
  const float* bias;
  float input_length;  // for `quantise`
};

// A GRU's rows. Negative strides run it from right to left.
struct GruSequence {
  int count;
  const float* inputs;  // as for `gru_gates`
  int input_stride;
  float* states;
  int state_stride;
  float* recurrent;  // room for one row of the product
  uint32_t* words;   // and for one quantised state
};

struct Kernels {
  const char* name;

  // One GRU step. `input` and `recurrent` hold 3 * size projections with their biases, in Keras's
  // gate order (z, r, h) with reset_after. `recurrent` is overwritten. `next` may be `previous`.
  void (*gru_gates)(const float* input, float* recurrent, const float* previous, int size,
                    float* next);

  // Every step of a GRU from a state of zeros, given its recurrent weights. With int8 weights, a
  // state is rounded as coarsely as the longest so far needs, and the gates are within 2e-4.
  void (*gru_sequence)(const PackedMatrix& recurrent, const GruSequence& sequence);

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

  // sum = the sum of `count` rows
  void (*sum_rows)(const float* const* rows, int count, int size, float* sum);

  // The index of the first largest value.
  int (*argmax)(const float* values, int count);

  // The rest serves Linear: the floats in a vector, and how int8 weights are to be packed.
  int lanes;
  int int8_vectors;
  int input_offset;
  bool short_sums;

  // y[i] = W x[i] + b, for float32 weights.
  void (*multiply)(const PackedMatrix& matrix, const float* x, int x_stride, int count, float* y,
                   int y_stride);

  // Multiplies each row of x by a gain and rounds it to a byte, alike on every instruction set. The
  // gain brings the longest half of any group, as a vector of 24 inputs, just short of `length`.
  // By Cauchy and Schwarz, a length that suits the weights keeps each half's sum within 16 bits.
  // A row whose squares are not finite gets a gain of NaN.
  void (*quantise)(const float* x, int stride, int count, int size, float length, uint32_t* words,
                   float* gains);

  // y[i] = W x[i] + b, for int8 weights and quantised rows.
  void (*multiply_int8)(const PackedMatrix& matrix, const uint32_t* words, const float* gains,
                        int count, float* y, int y_stride);
};

// The instruction sets that this CPU can run, slowest first.
std::vector<const Kernels*> supported_kernels();

// The set that GECOR_ISA names, else the fastest. Throws Error if the CPU lacks the one named.
const Kernels& select_kernels();

}  // namespace gecor
