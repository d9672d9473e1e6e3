#pragma once

#include <string>

#include "layers/memory.h"
#include "layers/weights.h"

namespace gecor {

// Equations 1 to 3 of the GECOR paper.
class AdditiveAttention {
 public:
  AdditiveAttention(const Weights& weights, const std::string& name, int memory_size, int size);

  void cache_keys(Memory& memory, Scratch& scratch) const;

  // states (count, size) -> the columns of `contexts` from `column` on.
  void attend(const Memory& memory, Rows states, Rows contexts, int column, Scratch& scratch) const;

 private:
  const Kernels& kernels_;
  Linear key_, query_;
  const float* v_;
};

// Attention whose keys are the memory's states themselves, so that it costs nothing to prepare.
class DotAttention {
 public:
  DotAttention(const Weights& weights, const std::string& name, int memory_size, int inputs);

  // The first columns of `rows` make the query, and the context is written after them.
  void attend(Rows memory, Rows rows, Scratch& scratch) const;

 private:
  const Kernels& kernels_;
  Linear query_;
};

}  // namespace gecor
