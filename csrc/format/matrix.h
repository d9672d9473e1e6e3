#pragma once

#include <cstdint>

namespace gecor {

// A row-major matrix that someone else owns: either `values`, or `quantised` with one of `scales`
// for each row. Quantised weights lie in [-127, 127].
struct MatrixView {
  int rows = 0;
  int columns = 0;
  const float* values = nullptr;
  const int8_t* quantised = nullptr;
  const float* scales = nullptr;
};

}  // namespace gecor
