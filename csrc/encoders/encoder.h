// What a span model reads its window with. Each has a twin of the same name in
// keras_models/encoders.
#pragma once

#include <memory>

#include "layers/weights.h"
#include "text/vocabulary.h"
#include "text/window.h"

namespace gecor {

class Encoder {
 public:
  virtual ~Encoder() = default;

  // Fills a row of `memory` for each token.
  virtual void encode(const Window& window, Rows memory, Scratch& scratch) const = 0;
};

// The one that the file names.
std::unique_ptr<Encoder> load_encoder(const Weights& weights, const Vocabulary& vocabulary);

// One for each file in this folder.
std::unique_ptr<Encoder> load_gru_encoder(const Weights& weights, const Vocabulary& vocabulary);

}  // namespace gecor
