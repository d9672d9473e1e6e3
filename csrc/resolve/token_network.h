#pragma once

#include <memory>

#include "layers/copy.h"
#include "resolve/network.h"
#include "text/vocabulary.h"

namespace gecor {

// Section 3 of the GECOR paper: an utterance encoder, a context encoder and a token decoder.
std::unique_ptr<Network> load_token_network(const Weights& weights, const Vocabulary& vocabulary,
                                            CopyMode copy);

}  // namespace gecor
