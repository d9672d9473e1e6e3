#pragma once

#include <algorithm>

#include "kernels/aligned.h"
#include "layers/weights.h"

namespace gecor {

// A layer's outputs for the first rows of an embedding, worked out when the model is loaded.
// A vocabulary starts with its commonest words, so a few megabytes serve most tokens.
class ProjectionTable {
 public:
  // embed(row, vector) writes the layer's input.
  template <typename Embed>
  ProjectionTable(const Linear& layer, int rows, Embed embed)
      : width_(layer.outputs()),
        rows_(std::min(rows, kMostValues / width_)),
        values_(static_cast<size_t>(rows_) * width_) {
    AlignedVector<float> vector(layer.inputs());
    LinearScratch scratch;
    for (int row = 0; row < rows_; ++row) {
      embed(row, vector.data());
      layer.apply(vector.data(), layer.inputs(), 1, &values_[row * width_], width_, scratch);
    }
  }

  int rows() const { return rows_; }
  const float* operator[](int row) const { return &values_[row * width_]; }

 private:
  static constexpr int kMostValues = 1 << 20;

  int width_, rows_;
  AlignedVector<float> values_;
};

}  // namespace gecor
