#pragma once

#include <algorithm>
#include <string>

#include "layers/weights.h"

namespace gecor {

// A table of vectors, read in place from the model file.
class Embedding {
 public:
  Embedding(const Weights& weights, const std::string& name, int rows, int size)
      : table_(weights.file.matrix(name + ".weight", rows, size)), kernels_(weights.kernels) {}

  int rows() const { return table_.rows; }
  int size() const { return table_.columns; }

  void add(int row, float* sum) const {
    const size_t offset = static_cast<size_t>(row) * size();
    if (table_.values) {
      kernels_.add(table_.values + offset, size(), sum);
    } else {
      kernels_.add_int8(table_.quantised + offset, table_.scales[row], size(), sum);
    }
  }

  void copy(int row, float* vector) const {
    std::fill_n(vector, size(), 0.0f);
    add(row, vector);
  }

 private:
  MatrixView table_;
  const Kernels& kernels_;
};

}  // namespace gecor
