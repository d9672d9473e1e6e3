// A layer's outputs for the first rows of an embedding, worked out when the model is loaded.
// In both tables, embed(row, vector) writes the layer's input.
#pragma once

#include <algorithm>

#include "kernels/aligned.h"
#include "layers/weights.h"

namespace gecor {

// A vocabulary starts with its commonest words, so a table of this size serves most tokens.
constexpr int kWordTableBytes = 4 << 20;

// Calls keep(outputs) for each row in turn.
template <typename Embed, typename Keep>
void project_rows(const Linear& layer, int rows, Embed embed, Keep keep) {
  constexpr int kBatch = 12;
  const int inputs = layer.inputs(), outputs = layer.outputs();
  AlignedVector<float> x(kBatch * inputs), y(kBatch * outputs);
  LinearScratch scratch;
  for (int first = 0; first < rows; first += kBatch) {
    const int count = std::min(kBatch, rows - first);
    for (int i = 0; i < count; ++i) embed(first + i, &x[i * inputs]);
    layer.apply(x.data(), inputs, count, y.data(), outputs, scratch);
    for (int i = 0; i < count; ++i) keep(&y[i * outputs]);
  }
}

class ProjectionTable {
 public:
  template <typename Embed>
  ProjectionTable(const Linear& layer, int rows, Embed embed)
      : width_(layer.outputs()), rows_(rows) {
    values_.reserve(rows * width_);
    project_rows(layer, rows, embed,
                 [&](const float* row) { values_.insert(values_.end(), row, row + width_); });
  }

  int rows() const { return rows_; }
  const float* operator[](int row) const { return &values_[row * width_]; }

 private:
  size_t width_;
  int rows_;
  AlignedVector<float> values_;
};

// Four times as many rows in the same room, for a layer that rounds its inputs as coarsely anyway.
class Int8ProjectionTable {
 public:
  template <typename Embed>
  Int8ProjectionTable(const Linear& layer, int rows, const Kernels& kernels, Embed embed)
      : kernels_(kernels), width_(layer.outputs()), values_(rows * width_) {
    project_rows(layer, rows, embed, [&](const float* row) {
      int8_t* bytes = &values_[scales_.size() * width_];
      scales_.push_back(round_to_int8(row, width_, bytes));
    });
  }

  int rows() const { return static_cast<int>(scales_.size()); }

  void add(int row, float* sum) const {
    kernels_.add_int8(&values_[row * width_], scales_[row], static_cast<int>(width_), sum);
  }

  void prefetch(int row) const {
    for (size_t i = 0; i < width_; i += 64) __builtin_prefetch(&values_[row * width_ + i]);
  }

 private:
  // Returns the scale.
  static float round_to_int8(const float* row, size_t size, int8_t* bytes);

  const Kernels& kernels_;
  size_t width_;
  AlignedVector<int8_t> values_;
  std::vector<float> scales_;
};

}  // namespace gecor
