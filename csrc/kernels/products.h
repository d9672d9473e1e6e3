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

  const float* weights;
  const float* bias;

  static GECOR_INLINE Floats step(Floats sum, Floats w, Floats x) { return sum + w * x; }

  GECOR_INLINE Floats finish(Floats sum, int, int output) const {
    return sum + load<Floats>(bias + output);
  }
};

template <typename Isa>
struct Int8Product {
  using Element = uint32_t;
  using Vector = Words;
  static constexpr int kTileRows = Isa::kInt8Rows;

  const uint32_t* weights;
  const float* bias;
  const float* scales;
  const RowSummary* summaries;

  static GECOR_INLINE Words step(Words sum, Words w, Words x) { return Isa::add_dots(sum, w, x); }

  GECOR_INLINE Floats finish(Words sum, int row, int output) const {
    const Ints exact = bit_cast<Ints>(sum - summaries[row].sum * Isa::kWeightOffset);
    const Floats scale = load<Floats>(scales + output) * summaries[row].scale;
    return __builtin_convertvector(exact, Floats) * scale + load<Floats>(bias + output);
  }
};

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

  // `Rows` rows by `Vectors` vectors of outputs, with every sum in a register. Inlined, every shape
  // of tile would have its addresses worked out on each call, used or not.
  template <int Rows, int Vectors>
  __attribute__((noinline)) void tile(int row, int output) const {
    const Element* weights = product.weights + output * steps;
    const Element* inputs = x + row * x_stride;
    Vector sums[Rows][Vectors] = {};
    ptrdiff_t k = 0;
    do {
      GECOR_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        const Vector w = load<Vector>(weights + v * kLanes);
        GECOR_UNROLL
        for (int r = 0; r < Rows; ++r) {
          sums[r][v] = Product::step(sums[r][v], w, splat(inputs[r * x_stride + k]));
        }
      }
      weights += Vectors * kLanes;
    } while (++k < steps);

    // A store might change anything, for all the compiler knows, so every read comes first.
    Floats results[Rows][Vectors];
    GECOR_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      GECOR_UNROLL
      for (int r = 0; r < Rows; ++r) {
        results[r][v] = product.finish(sums[r][v], row + r, output + v * kLanes);
      }
    }
    write(results, outputs - output, y + row * y_stride + output, y_stride);
  }

  // One block of weights against the rows from `row` on, in the tallest tiles that fit.
  template <int Vectors, int Rows>
  GECOR_INLINE void block(int row, int output) const {
    for (; count - row >= Rows; row += Rows) tile<Rows, Vectors>(row, output);
    if constexpr (Rows > 1) {
      if (row < count) block<Vectors, Rows - 1>(row, output);
    }
  }

  // The outputs from `output` on, in the widest blocks that fit.
  template <int Vectors = kBlockVectors>
  GECOR_INLINE void run(int output = 0) const {
    for (; outputs - output > (Vectors - 1) * kLanes; output += Vectors * kLanes) {
      block<Vectors, Product::kTileRows>(0, output);
    }
    if constexpr (Vectors > 1) run<Vectors - 1>(output);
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
void multiply_int8(const PackedMatrix& matrix, const uint32_t* words, const RowSummary* summaries,
                   int count, float* y, int y_stride) {
  const Int8Product<Isa> product{matrix.words, matrix.bias, matrix.scales, summaries};
  const Multiplication<Int8Product<Isa>> multiplication{
      product, matrix.outputs, matrix.steps, words, matrix.steps, count, y, y_stride};
  multiplication.run();
}

}  // namespace
}  // namespace gecor
