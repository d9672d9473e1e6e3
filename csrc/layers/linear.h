#pragma once

#include <cstdint>
#include <vector>

#include "format/matrix.h"
#include "kernels/kernels.h"

namespace gecor {

// Room for a layer's quantised inputs. It grows on first use and belongs to one thread.
struct LinearScratch {};

// y = W x + b, whatever the number type of W, which is copied and packed for the instruction set.
class Linear {
 public:
  Linear() = default;
  // `weights` is (outputs, inputs); `bias` may be null.
  Linear(const MatrixView& weights, const float* bias, const Kernels& kernels);

  int inputs() const;
  int outputs() const;

  // Maps `count` rows of x to rows of y. A row's result never depends on the other rows.
  void apply(const float* x, int x_stride, int count, float* y, int y_stride,
             LinearScratch& scratch) const;
};

}  // namespace gecor
