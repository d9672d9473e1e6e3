#pragma once

#include <string>

#include "layers/weights.h"

namespace gecor {

// One step for each of several hypotheses.
class GruCell {
 public:
  GruCell(const Weights& weights, const std::string& name, int inputs, int size);

  // inputs (count, inputs); states (count, size) are updated in place.
  void step(Rows inputs, Rows states, Scratch& scratch) const;

  // One sequence from left to right: inputs (tokens, inputs) -> states (tokens, size).
  void encode(Rows inputs, Rows states, Scratch& scratch) const;

 private:
  const Kernels& kernels_;
  Linear input_, recurrent_;
};

class BidirectionalGru {
 public:
  BidirectionalGru(const Weights& weights, const std::string& name, int inputs, int size);

  // inputs (tokens, inputs) -> states (tokens, 2 * size), the forward direction first.
  void encode(Rows inputs, Rows states, Scratch& scratch) const;

  // The same in two parts, for a caller that has a quicker way to the projections.
  const Linear& projection() const { return input_; }
  void encode_projected(Rows input, Rows states, Scratch& scratch) const;

 private:
  const Kernels& kernels_;
  Linear input_;  // for both directions
  Linear forward_, backward_;
};

}  // namespace gecor
