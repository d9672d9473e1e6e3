#pragma once

#include <vector>

#include "decode/beam_search.h"
#include "layers/weights.h"
#include "text/edits.h"
#include "text/window.h"

namespace gecor {

// An architecture that rewrites a turn.
class Network {
 public:
  virtual ~Network() = default;

  // Leaves its hypotheses in `beam_search`.
  virtual void search(const Window& window, const SearchOptions& options, BeamSearch& beam_search,
                      Scratch& scratch) const = 0;

  // Appends the words that a hypothesis stands for.
  virtual void spell(const Window& window, const std::vector<Action>& actions,
                     std::vector<OutputWord>& words, Scratch& scratch) const = 0;
};

}  // namespace gecor
