// Whether words that a model would delete can be a disfluency. In doubt, they cannot.
#pragma once

#include "text/window.h"

namespace gecor {

// How much of a model's word it takes to believe in a deletion.
enum class Risk { kSafe, kLikely, kUnsure, kDoubtful, kNever };

// What must never go by accident.
constexpr int kProtected = kNegation | kNumeral | kQuoted | kCode;

// Of the utterance's tokens from `first` up to `last`, with nothing put in their place. `kept` has
// a flag for each of its tokens. `moved` says that the answer reorders them, as in "add rice to the
// list, I mean brown rice".
Risk deletion_risk(const Window& window, const bool* kept, int first, int last, bool moved);

}  // namespace gecor
