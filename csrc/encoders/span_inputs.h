// From a window's tokens to the input projections of the span model's first GRU.
#pragma once

#include <vector>

#include "layers/embedding.h"
#include "layers/projection_table.h"
#include "text/features.h"
#include "text/vocabulary.h"

namespace gecor {

// A token's vector is the sum of its word's and its features'. Projection is linear, so for a
// common word it is a sum of rows that were projected beforehand, and needs no product.
class SpanInputs {
 public:
  SpanInputs(const Weights& weights, const Vocabulary& vocabulary, const Linear& projection);

  // -> (tokens, the projection's outputs)
  Rows project(const Window& window, Scratch& scratch) const;

 private:
  bool look_up(int word, const Features& features, float* projected) const;

  const Kernels& kernels_;
  const Vocabulary& vocabulary_;
  const Linear& projection_;
  int affix_buckets_;
  Embedding words_, features_;
  std::vector<Affixes> affixes_;  // of the words in the table
  ProjectionTable word_table_;    // with their affixes
  ProjectionTable feature_table_;
};

}  // namespace gecor
