#include "layers/copy.h"

#include <algorithm>
#include <cmath>

#include "text/vocabulary.h"

namespace gecor {

WordDistribution::WordDistribution(const Weights& weights, const std::string& name, CopyMode mode,
                                   Sizes sizes)
    : kernels_(weights.kernels),
      mode_(mode),
      sizes_(sizes),
      generate_(
          weights.linear(name + ".generate", sizes.vocabulary, sizes.contexts + sizes.state)) {
  if (mode != CopyMode::kNone) key_ = weights.linear(name + ".key", sizes.state, sizes.memory);
  if (mode == CopyMode::kGated) {
    gate_ = weights.linear(name + ".gate", 1, sizes.embedding + sizes.contexts + sizes.state);
  }
}

void WordDistribution::cache_keys(Memory& source, Scratch& scratch) const {
  if (mode_ == CopyMode::kNone) return;
  source.keys = scratch.apply(key_, source.states);
  kernels_.tanh(source.keys.data, source.keys.count * source.keys.width);
}

Rows WordDistribution::probabilities(Rows rows, const Memory& source, Scratch& scratch) const {
  const int words = sizes_.vocabulary, tokens = source.keys.count;
  const Rows result = scratch.arena.rows(rows.count, words + tokens);
  generate_.apply(rows.data + sizes_.embedding, rows.width, rows.count, result.data, result.width,
                  scratch.linear);
  const Rows gates = mode_ == CopyMode::kGated ? scratch.apply(gate_, rows) : Rows{};

  for (int i = 0; i < rows.count; ++i) {
    float *generated = result[i], *copied = generated + words;
    std::fill_n(generated, kEnd, -INFINITY);  // Padding, unknown and start are never written.
    if (mode_ != CopyMode::kNone) {
      kernels_.dot_scores(source.keys.data, source.keys.width, tokens,
                          rows[i] + sizes_.embedding + sizes_.contexts, sizes_.state, copied);
    }
    if (mode_ == CopyMode::kGated) {
      const float generating = 1 / (1 + std::exp(-*gates[i])),
                  copying = 1 / (1 + std::exp(*gates[i]));
      kernels_.softmax(generated, words);
      kernels_.softmax(copied, tokens);
      for (int word = 0; word < words; ++word) generated[word] *= generating;
      for (int token = 0; token < tokens; ++token) copied[token] *= copying;
    } else {
      kernels_.softmax(generated, words + tokens);
    }
    // A word outside the vocabulary has the id of its first place in `copied`.
    for (int token = 0; token < tokens; ++token) {
      const float probability = copied[token];
      copied[token] = 0;
      generated[source.words[token]] += probability;
    }
  }
  return result;
}

}  // namespace gecor
