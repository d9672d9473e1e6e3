#pragma once

#include <vector>

#include "decode/beam_search.h"
#include "layers/weights.h"
#include "text/edits.h"
#include "text/window.h"

namespace gecor {

// What a search is asked for besides its best answers.
struct Task {
  bool only_deletes;
  float* needs;  // unless null, gets the chance that the turn needs each token
};

// An architecture that rewrites a turn.
class Network {
 public:
  virtual ~Network() = default;

  // Leaves its hypotheses in `beam_search`.
  virtual void search(const Window& window, const SearchOptions& options, Task task,
                      BeamSearch& beam_search, Scratch& scratch) const = 0;

  // Whether `search` can fill a Task's needs.
  virtual bool scores_needs() const { return false; }

  // Appends the words that a hypothesis stands for.
  virtual void spell(const Window& window, const std::vector<Action>& actions,
                     std::vector<OutputWord>& words, Scratch& scratch) const = 0;
};

}  // namespace gecor
