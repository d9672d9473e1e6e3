#pragma once

#include <memory>

#include "resolve/network.h"
#include "text/vocabulary.h"

namespace gecor {

// An encoder over the whole window, the span decoder, and a head that finds search terms.
std::unique_ptr<Network> load_span_network(const Weights& weights, const Vocabulary& vocabulary);

}  // namespace gecor
