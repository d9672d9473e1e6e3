// What the span model knows about a token besides its word: enough to handle words it never saw.
#pragma once

#include <array>
#include <cstdint>

#include "text/window.h"

namespace gecor {

// Rows of one embedding table: prefix, suffix, shape, repetition and turn.
constexpr int kFeatures = 5;
using Features = std::array<uint16_t, kFeatures>;

constexpr int kAffixes = 2;
using Affixes = std::array<uint16_t, kAffixes>;

// A token's first two features. Their rows come after all others.
Affixes affix_rows(std::string_view text, int affix_buckets);

// The size of a table with so many rows for prefixes and suffixes.
int feature_rows(int affix_buckets);

// Fills one of `features` for each token.
void extract_features(const Window& window, int affix_buckets, Features* features);

}  // namespace gecor
