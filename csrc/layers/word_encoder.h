#pragma once

#include <string>

#include "layers/embedding.h"
#include "layers/gru.h"
#include "layers/memory.h"
#include "layers/projection_table.h"

namespace gecor {

// A bidirectional GRU that reads words alone, so that its input projections can be looked up.
class WordEncoder {
 public:
  WordEncoder(const Weights& weights, const std::string& name, const Embedding& embedding,
              int size);

  // A word outside the vocabulary reads as unknown.
  Memory encode(const int* words, int count, Scratch& scratch) const;

 private:
  const Embedding& embedding_;
  int size_;
  BidirectionalGru gru_;
  ProjectionTable table_;
};

}  // namespace gecor
