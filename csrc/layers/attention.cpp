#include "layers/attention.h"

namespace gecor {

AdditiveAttention::AdditiveAttention(const Weights& weights, const std::string& name,
                                     int memory_size, int size)
    : kernels_(weights.kernels),
      key_(weights.linear(name + ".key", size, memory_size)),
      query_(weights.linear(name + ".query", size, size)),
      v_(weights.file.vector(name + ".v", size)) {}

void AdditiveAttention::cache_keys(Memory& memory, Scratch& scratch) const {
  if (!memory.keys.data) memory.keys = scratch.apply(key_, memory.states);
}

void AdditiveAttention::attend(const Memory& memory, Rows states, Rows contexts, int column,
                               Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  const Rows keys = memory.keys, values = memory.states, queries = scratch.apply(query_, states);
  float* weights = scratch.arena.take<float>(keys.count);
  for (int i = 0; i < states.count; ++i) {
    kernels_.additive_scores(keys.data, keys.width, keys.count, queries[i], v_, keys.width,
                             weights);
    kernels_.softmax(weights, keys.count);
    kernels_.weighted_sum(values.data, values.width, values.count, weights, values.width,
                          contexts[i] + column);
  }
}

DotAttention::DotAttention(const Weights& weights, const std::string& name, int memory_size,
                           int inputs)
    : kernels_(weights.kernels), query_(weights.linear(name, memory_size, inputs)) {}

void DotAttention::attend(Rows memory, Rows rows, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  const Rows queries = scratch.apply(query_, rows);
  float* weights = scratch.arena.take<float>(memory.count);
  for (int i = 0; i < rows.count; ++i) {
    kernels_.dot_scores(memory.data, memory.width, memory.count, queries[i], memory.width, weights);
    kernels_.softmax(weights, memory.count);
    kernels_.weighted_sum(memory.data, memory.width, memory.count, weights, memory.width,
                          rows[i] + query_.inputs());
  }
}

}  // namespace gecor
