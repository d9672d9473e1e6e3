// Matrix products. Each lane sums one output over the inputs in order, so a row's result is the
// same in a tile of any shape.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace gecor {
namespace {

// The arithmetic of a product: how one step adds to a sum, and how a sum becomes an output. Steps
// come in groups, and a product may keep a narrower sum between a group's `open` and `close`.
template <typename Isa>
struct FloatProduct {
  using Element = float;
  using Vector = Floats;
  static constexpr int kTileRows = Isa::kFloatRows;
  static constexpr int kGroupSteps = 1;

  const float* weights;
  const float* bias;

  static GECOR_INLINE Floats open(Floats sum, const float*, ptrdiff_t) { return sum; }
  static GECOR_INLINE Floats step(Floats sum, Floats w, Floats x) { return sum + w * x; }
  static GECOR_INLINE Floats close(Floats, Floats sum) { return sum; }

  GECOR_INLINE Floats finish(Floats sum, int, int output) const {
    return sum + load<Floats>(bias + output);
  }
};

template <typename Isa>
struct Int8Product {
  using Element = uint32_t;
  using Vector = Words;
  static constexpr int kTileRows = Isa::kInt8Rows;
  static constexpr int kGroupSteps = Isa::kShortSums ? kGroupWords : 1;

  const uint32_t* weights;
  const float* bias;
  const float* scales;
  const RowSummary* summaries;

  // A 16-bit sum starts by cancelling the weights' offset. It may wrap on the way, but ends exact.
  static GECOR_INLINE Words open(Words sum, const uint32_t* corrections, ptrdiff_t group) {
    return Isa::kShortSums ? splat(corrections[group]) : sum;
  }

  static GECOR_INLINE Words step(Words sum, Words w, Words x) { return Isa::add_dots(sum, w, x); }

  static GECOR_INLINE Words close(Words sum, Words group) {
    if constexpr (Isa::kShortSums) return sum + Isa::add_halves(group);
    return group;
  }

  GECOR_INLINE Floats finish(Words sum, int row, int output) const {
    if (!Isa::kShortSums) sum -= summaries[row].sum * Isa::kWeightOffset;
    const Floats scale = load<Floats>(scales + output) * summaries[row].scale;
    return __builtin_convertvector(bit_cast<Ints>(sum), Floats) * scale +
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

  template <int Rows, int Vectors>
  GECOR_INLINE void add_group(const Element* weights, const Element* inputs, ptrdiff_t group,
                              int size, Vector (&sums)[Rows][Vectors]) const {
    const Element* corrections = inputs + ((steps + kGroupWords - 1) & -kGroupWords);
    Vector partial[Rows][Vectors];
    for_each_cell<Rows, Vectors>([&](int r, int v) {
      partial[r][v] = Product::open(sums[r][v], corrections + r * x_stride, group);
    });
    GECOR_UNROLL
    for (int i = 0; i < size; ++i) {
      const ptrdiff_t k = group * Product::kGroupSteps + i;
      for_each_cell<Rows, Vectors>([&](int r, int v) {
        const Vector w = load<Vector>(weights + (k * Vectors + v) * kLanes);
        partial[r][v] = Product::step(partial[r][v], w, splat(inputs[r * x_stride + k]));
      });
    }
    for_each_cell<Rows, Vectors>(
        [&](int r, int v) { sums[r][v] = Product::close(sums[r][v], partial[r][v]); });
  }

  // `Rows` rows by `Vectors` vectors of outputs, with every sum in a register.
  template <int Rows, int Vectors>
  GECOR_INLINE void tile(int row, int output) const {
    constexpr int kGroup = Product::kGroupSteps;
    const Element* weights = product.weights + output * steps;
    const Element* inputs = x + row * x_stride;
    Vector sums[Rows][Vectors] = {};
    ptrdiff_t group = 0;
    for (; group < steps / kGroup; ++group) add_group(weights, inputs, group, kGroup, sums);
    if (steps % kGroup != 0) add_group(weights, inputs, group, steps % kGroup, sums);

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
  template <int Vectors = kBlockVectors>
  GECOR_INLINE void run(int output = 0) const {
    const int last =
        output + (outputs - output + kLanes - 1) / (Vectors * kLanes) * Vectors * kLanes;
    if (output < last) blocks<Product::kTileRows, Vectors>(0, {output, last});
    if constexpr (Vectors > 1) run<Vectors - 1>(last);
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
  const int stride = (matrix.steps + kGroupWords - 1) / kGroupWords * kGroupRoom;
  const Multiplication<Int8Product<Isa>> multiplication{
      product, matrix.outputs, matrix.steps, words, stride, count, y, y_stride};
  multiplication.run();
}

}  // namespace
}  // namespace gecor
