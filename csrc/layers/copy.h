// The distribution over the next word, generated or copied: equations 5 and 7 to 11.
#pragma once

#include <string>

#include "layers/memory.h"
#include "layers/weights.h"

namespace gecor {

enum class CopyMode {
  kNone,
  kShared,  // one softmax over generating and copying
  kGated,   // a softmax for each, mixed by a gate
};

class WordDistribution {
 public:
  struct Sizes {
    int vocabulary, embedding, contexts, state, memory;
  };

  WordDistribution(const Weights& weights, const std::string& name, CopyMode mode, Sizes sizes);

  void cache_keys(Memory& source, Scratch& scratch) const;

  // rows (count, embedding + contexts + state) -> (count, vocabulary + source tokens), by word id.
  Rows probabilities(Rows rows, const Memory& source, Scratch& scratch) const;

 private:
  const Kernels& kernels_;
  CopyMode mode_;
  Sizes sizes_;
  Linear generate_, key_, gate_;
};

}  // namespace gecor
