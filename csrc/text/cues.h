// What a model is told about a token that it could hardly count up for itself.
#pragma once

#include <array>
#include <cstdint>

#include "text/window.h"

namespace gecor {

// Rows of one embedding table: where the conversation mentions the word, and then its layout (in
// the history) or the signs of disfluency around it (in the utterance).
constexpr int kCues = 2;
using Cues = std::array<uint16_t, kCues>;

int cue_rows();

// Fills one of `cues` for each token.
void extract_cues(const Window& window, Cues* cues);

}  // namespace gecor
