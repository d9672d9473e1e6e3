// Copies a span or generates a function word at each step, and never copies a token twice.
#pragma once

#include <string>

#include "decode/beam_search.h"
#include "layers/attention.h"
#include "layers/embedding.h"
#include "layers/gru.h"
#include "text/window.h"

namespace gecor {

// An action is the first and last position of a span, or kGenerate and a function word. The span
// that holds the end marker finishes, so a complete turn takes one step.
class SpanDecoder {
 public:
  static constexpr int kGenerate = -1;

  SpanDecoder(const Weights& weights, const std::string& name, int memory_size, int state_size,
              int function_words);

  // `memory` has a row for each token of the window. With `only_deletes`, every span lies at or
  // after the cursor.
  void search(const Window& window, Rows memory, const SearchOptions& options, bool only_deletes,
              BeamSearch& beam_search, Scratch& scratch) const;

 private:
  class Run;

  const Kernels& kernels_;
  int function_words_;
  Linear bridge_;
  Embedding words_;  // the last row stands before the first action
  GruCell gru_;
  DotAttention first_hop_, second_hop_;
  Linear output_;
  Linear choice_;  // a query for starts, a bias for each Place, and a score for each function word
  Linear end_hidden_;
  Linear end_query_;  // and a bias
};

}  // namespace gecor
