// A bounds-checked reader for the part of GGUF that model files use. Every fault is a ModelError.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "format/matrix.h"

namespace gecor {

// Views of the bytes, which must be aligned for floats and outlive whatever is read from them.
class Gguf {
 public:
  explicit Gguf(std::string_view bytes);

  bool has(const std::string& key) const { return values_.count(key) > 0; }
  int integer(const std::string& key, int smallest, int largest) const;
  float real(const std::string& key, float smallest, float largest) const;
  std::string_view string(const std::string& key) const;
  // A missing key is an empty list, which the Python writer cannot store.
  std::vector<std::string_view> strings(const std::string& key) const;

  // Float32, or int8 with the rows' scales in `name`.scale. Every value is finite.
  MatrixView matrix(const std::string& name, int rows, int columns) const;
  const float* vector(const std::string& name, int size) const;

  // Numbers in all tensors but scales.
  size_t weight_count() const;
  bool quantised() const;

 private:
  struct Value {
    uint32_t type;
    std::string_view bytes;
  };
  struct Tensor {
    uint64_t rows, columns;
    bool quantised;
    std::string_view bytes;
  };

  std::string_view value(const std::string& key, uint32_t type) const;

  std::map<std::string_view, Value> values_;
  std::map<std::string_view, Tensor> tensors_;
};

// Text from a model file, made short and printable for a message.
std::string quoted(std::string_view text);

}  // namespace gecor
