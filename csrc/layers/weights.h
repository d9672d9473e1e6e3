// What every layer is built from, and what it runs on.
#pragma once

#include <string>

#include "format/gguf.h"
#include "kernels/kernels.h"
#include "layers/arena.h"
#include "layers/linear.h"

namespace gecor {

// A model file's tensors. A layer names those it needs with their shapes, which checks them.
struct Weights {
  const Gguf& file;
  const Kernels& kernels;

  int size(const std::string& name) const { return file.integer("gecor.size." + name, 1, 4096); }
  // 0 for a part that the model lacks, or that is newer than its file.
  int optional_size(const std::string& name) const {
    const std::string key = "gecor.size." + name;
    return file.has(key) ? file.integer(key, 0, 4096) : 0;
  }

  Linear linear(const std::string& name, int outputs, int inputs) const {
    return {file.matrix(name + ".weight", outputs, inputs), file.vector(name + ".bias", outputs),
            kernels};
  }
};

// One thread's memory for arithmetic.
struct Scratch {
  Arena arena;
  LinearScratch linear;

  // Applies a layer to the first columns of each row.
  Rows apply(const Linear& layer, Rows x) {
    const Rows y = arena.rows(x.count, layer.outputs());
    layer.apply(x.data, x.width, x.count, y.data, y.width, linear);
    return y;
  }
};

}  // namespace gecor
