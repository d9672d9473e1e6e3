#pragma once

#include <cstdint>
#include <vector>

#include "format/matrix.h"
#include "kernels/aligned.h"
#include "kernels/kernels.h"

namespace gecor {

// Room for a layer's quantised inputs. It grows on first use and belongs to one thread.
struct LinearScratch {
  AlignedVector<uint32_t> words;
  std::vector<float> gains;
};

// y = W x + b, whatever the number type of W, which is copied and packed for the instruction set.
class Linear {
 public:
  Linear() = default;
  // `weights` is (outputs, inputs); `bias` may be null.
  Linear(const MatrixView& weights, const float* bias, const Kernels& kernels);

  int inputs() const { return inputs_; }
  int outputs() const { return outputs_; }
  bool int8() const { return !words_.empty(); }
  PackedMatrix matrix() const;

  Linear without_bias() const;

  // Maps `count` rows of x to rows of y, which must not overlap x. A row's result never depends on
  // the other rows.
  void apply(const float* x, int x_stride, int count, float* y, int y_stride,
             LinearScratch& scratch) const;

 private:
  const Kernels* kernels_ = nullptr;
  int inputs_ = 0;
  int outputs_ = 0;
  int steps_ = 0;
  float input_length_ = 0;
  AlignedVector<float> values_;    // Float32 weights, or else
  AlignedVector<uint32_t> words_;  // int8 weights with their scales.
  AlignedVector<float> scales_;
  AlignedVector<float> bias_;
};

}  // namespace gecor
