#pragma once

#include <memory>

#include "resolve/network.h"
#include "text/vocabulary.h"

namespace gecor {

// A stack of bidirectional GRUs over the whole window, and the span decoder.
std::unique_ptr<Network> load_span_network(const Weights& weights, const Vocabulary& vocabulary);

}  // namespace gecor
