// Writes one word a step, attending to some memories and copying from another.
#pragma once

#include <string>
#include <vector>

#include "decode/beam_search.h"
#include "layers/attention.h"
#include "layers/copy.h"
#include "layers/embedding.h"
#include "layers/gru.h"

namespace gecor {

struct TokenDecoderConfig {
  int vocabulary;
  int state;
  int memory;    // the width of every memory
  int attended;  // how many memories
  CopyMode copy;
  int given = 0;  // the size of a vector that is appended to the contexts at every step

  int contexts() const { return attended * memory + given; }
};

// An action's `first` is a word id.
class TokenDecoder {
 public:
  TokenDecoder(const Weights& weights, const std::string& name, const Embedding& embedding,
               const TokenDecoderConfig& config);

  // The first state is made from `summary`, which is as wide as a memory.
  void search(Rows summary, const Memory* attended, Memory source, const SearchOptions& options,
              BeamSearch& beam_search, Scratch& scratch, const float* given = nullptr) const;

  struct Output {
    Memory memory;          // its own states and words, the last of which is the end marker
    float log_probability;  // minus infinity if it was cut off at `max_steps`
  };
  // A greedy search that keeps its states, for another decoder to read.
  Output write(Rows summary, const Memory* attended, Memory source, int max_steps,
               Scratch& scratch) const;

  // Lets several searches share the keys of the memory that is attended to in this place.
  void cache_keys(int place, Memory& memory, Scratch& scratch) const {
    attention_[place].cache_keys(memory, scratch);
  }

 private:
  class Run;

  const Kernels& kernels_;
  const Embedding& embedding_;
  TokenDecoderConfig config_;
  Linear bridge_;
  std::vector<AdditiveAttention> attention_;
  GruCell gru_;
  WordDistribution output_;
};

}  // namespace gecor
