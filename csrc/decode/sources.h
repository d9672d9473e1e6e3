// Finds where the words of a token decoder came from, which the decoder itself does not say.
#pragma once

#include <cstdint>
#include <vector>

#include "layers/arena.h"
#include "text/edits.h"
#include "text/window.h"

namespace gecor {

// Points as many of `words` as stay in order at the utterance, and the rest at the longest and
// latest run in the window that spells them. A word that occurs nowhere stays generated.
void find_sources(const Window& window, std::vector<OutputWord>& words, Arena& arena);

}  // namespace gecor
