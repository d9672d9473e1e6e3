// Matrix products. Each lane sums one output over the inputs in order, so a row's result is the
// same in a tile of any shape.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

// The arithmetic of a product: how one step adds to a sum, and how a sum becomes an output.
template <typename Isa>
struct FloatProduct {
  using Element = float;
  using Vector = Floats;
  static constexpr int kTileRows = Isa::kFloatRows;
  static constexpr int kTileVectors = kFloatVectors;
  static constexpr bool kOpens = false;  // whether a step of the weights starts each sum
  static constexpr bool kShortSums = false;

  const float* weights;
  const float* bias;

  static GECOR_INLINE Floats step(Floats sum, Floats w, Floats x) { return sum + w * x; }

  GECOR_INLINE Floats finish(Floats sum, int, int output) const {
    return sum + load<Floats>(bias + output);
  }
};

// The bits by which an instruction set's `add_dots` leaves its sums shifted.
template <typename Isa>
constexpr int kSumShift = 0;

template <typename Isa>
struct Int8Product : Isa {
  using Element = uint32_t;
  using Vector = Words;
  static constexpr int kTileRows = Isa::kInt8Rows;
  static constexpr int kTileVectors = Isa::kInt8Vectors;
  static constexpr bool kOpens = true;

  const uint32_t* weights;
  const float* bias;
  const float* scales;
  const float* gains;

  static GECOR_INLINE Words step(Words sum, Words w, Words x) { return Isa::add_dots(sum, w, x); }

  GECOR_INLINE Floats finish(Words sum, int row, int output) const {
    const Floats scale = load<Floats>(scales + output) * (1 / gains[row]);
    return __builtin_convertvector(bit_cast<Ints>(sum) >> kSumShift<Isa>, Floats) * scale +
           load<Floats>(bias + output);
  }
};

template <int Rows, int Vectors, typename Visit>
GECOR_INLINE void for_each_cell(Visit visit) {
  GECOR_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    GECOR_UNROLL
    for (int r = 0; r < Rows; ++r) visit(r, v);
  }
}

// Stores a tile, but no more than `room` floats of each row.
template <int Rows, int Vectors>
GECOR_INLINE void write(const Floats (&tile)[Rows][Vectors], int room, float* y, ptrdiff_t stride) {
  constexpr int kLast = (Vectors - 1) * kLanes;
  GECOR_UNROLL
  for (int r = 0; r < Rows; ++r) {
    float* row = y + r * stride;
    GECOR_UNROLL
    for (int v = 0; v < Vectors - 1; ++v) store(row + v * kLanes, tile[r][v]);
    if (room - kLast >= kLanes) {
      store(row + kLast, tile[r][Vectors - 1]);
    } else {
      ShortPlace{room - kLast}.write(row + kLast, tile[r][Vectors - 1]);
    }
  }
}

struct Range {
  int first, last;
};

template <typename Product>
struct Multiplication {
  using Element = typename Product::Element;
  using Vector = typename Product::Vector;

  Product product;
  int outputs;
  ptrdiff_t steps;
  const Element* x;
  ptrdiff_t x_stride;
  int count;
  float* y;
  ptrdiff_t y_stride;

  // Each of the next three moves `weights` past what it reads.
  template <int Rows, int Vectors>
  static GECOR_INLINE void open(const Element*& weights, Vector (&sums)[Rows][Vectors]) {
    for_each_cell<Rows, Vectors>(
        [&](int r, int v) { sums[r][v] = load<Vector>(weights + v * kLanes); });
    weights += Vectors * kLanes;
  }

  template <int Rows, int Vectors>
  GECOR_INLINE void add_step(const Element*& weights, const Element* input,
                             Vector (&sums)[Rows][Vectors]) const {
    GECOR_UNROLL
    for (int v = 0; v < Vectors; ++v, weights += kLanes) {
      const Vector w = Rows > 1 ? in_register(load<Vector>(weights)) : load<Vector>(weights);
      GECOR_UNROLL
      for (int r = 0; r < Rows; ++r) {
        sums[r][v] = Product::step(sums[r][v], w, splat(input[r * x_stride]));
      }
    }
  }

  // A 16-bit sum may wrap on the way, but ends exact.
  template <int Rows, int Vectors>
  GECOR_INLINE void add_group(const Element*& weights, const Element* inputs, int size,
                              Vector (&sums)[Rows][Vectors]) const {
    Vector halves[Rows][Vectors];
    open(weights, halves);
    GECOR_UNROLL
    for (int i = 0; i < size; ++i) add_step(weights, inputs + i, halves);
    for_each_cell<Rows, Vectors>(
        [&](int r, int v) { sums[r][v] += Product::add_halves(halves[r][v]); });
  }

  // `Rows` rows by `Vectors` vectors of outputs, with every running sum in a register.
  template <int Rows, int Vectors>
  GECOR_INLINE void tile(int row, int output) const {
    const ptrdiff_t openings =
        Product::kShortSums ? (steps + kGroupWords - 1) / kGroupWords : Product::kOpens;
    const Element* weights = product.weights + output * (steps + openings);
    const Element* inputs = x + row * x_stride;
    Vector sums[Rows][Vectors] = {};
    if constexpr (Product::kShortSums) {
      ptrdiff_t k = 0;
      for (; k + kGroupWords <= steps; k += kGroupWords) {
        add_group(weights, inputs + k, kGroupWords, sums);
      }
      if (k < steps) add_group(weights, inputs + k, steps - k, sums);
    } else {
      if constexpr (Product::kOpens) open(weights, sums);
      for (ptrdiff_t k = 0; k < steps; ++k) add_step(weights, inputs + k, sums);
    }

    // A store might change anything, for all the compiler knows, so every read comes first.
    Floats results[Rows][Vectors];
    for_each_cell<Rows, Vectors>([&](int r, int v) {
      results[r][v] = product.finish(sums[r][v], row + r, output + v * kLanes);
    });
    write(results, outputs - output, y + row * y_stride + output, y_stride);
  }

  // Every tile of one shape in some rows and outputs. Inlined, each shape would have its addresses
  // worked out on each call, used or not. No store can change a copy, so it stays in registers.
  template <int Rows, int Vectors>
  __attribute__((noinline)) void tiles(Range rows, Range outputs) const {
    const Multiplication copy = *this;
    for (int output = outputs.first; output < outputs.last; output += Vectors * kLanes) {
      for (int row = rows.first; row < rows.last; row += Rows) {
        copy.template tile<Rows, Vectors>(row, output);
      }
    }
  }

  // The rows from `row` on, in the tallest tiles that fit.
  template <int Rows, int Vectors>
  GECOR_INLINE void blocks(int row, Range outputs) const {
    const int last = count - (count - row) % Rows;
    if (row < last) tiles<Rows, Vectors>({row, last}, outputs);
    if constexpr (Rows > 1) blocks<Rows - 1, Vectors>(last, outputs);
  }

  // The outputs from `output` on, in the widest blocks that fit.
  template <int Vectors = Product::kTileVectors>
  GECOR_INLINE void run(int output = 0) const {
    const int last =
        output + (outputs - output + kLanes - 1) / (Vectors * kLanes) * Vectors * kLanes;
    if (output < last) blocks<Product::kTileRows, Vectors>(0, {output, last});
    if constexpr (Vectors > 1) run<Vectors - 1>(last);
  }

  // The same for a single row, without a call.
  template <int Vectors = Product::kTileVectors>
  GECOR_INLINE void run_inline(int output = 0) const {
    for (; outputs - output > (Vectors - 1) * kLanes; output += Vectors * kLanes) {
      tile<1, Vectors>(0, output);
    }
    if constexpr (Vectors > 1) {
      if (output < outputs) run_inline<Vectors - 1>(output);
    }
  }
};

template <typename Isa>
void multiply(const PackedMatrix& matrix, const float* x, int x_stride, int count, float* y,
              int y_stride) {
  const Multiplication<FloatProduct<Isa>> multiplication{
      {matrix.values, matrix.bias}, matrix.outputs, matrix.steps, x, x_stride, count, y, y_stride};
  multiplication.run();
}

template <typename Isa>
GECOR_INLINE Multiplication<Int8Product<Isa>> int8_multiplication(const PackedMatrix& matrix,
                                                                  const uint32_t* words,
                                                                  const float* gains, int count,
                                                                  float* y, int y_stride) {
  const Int8Product<Isa> product{{}, matrix.words, matrix.bias, matrix.scales, gains};
  const int stride = row_room(matrix.steps * kWordInputs);
  return {product, matrix.outputs, matrix.steps, words, stride, count, y, y_stride};
}

template <typename Isa>
void multiply_int8(const PackedMatrix& matrix, const uint32_t* words, const float* gains, int count,
                   float* y, int y_stride) {
  int8_multiplication<Isa>(matrix, words, gains, count, y, y_stride).run();
}

}  // namespace
}  // namespace gecor
