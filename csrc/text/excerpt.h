// Chooses which tokens of a long turn are worth reading, given what the user has just said.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "text/tokenizer.h"

namespace gecor {

constexpr int kMostItems = 10;

// A token's place in the layout of its turn.
struct Layout {
  uint8_t item = 0;       // of a list, from 1 to kMostItems; 0 outside one
  bool picked = false;    // the utterance names that item by its place: "the last two"
  bool stressed = false;  // in bold, a heading or a quotation
};

class Excerpt {
 public:
  void look_for(const std::vector<Token>& utterance);

  // Chooses up to `budget` tokens. `breaks` says which open a line.
  void choose(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks, size_t budget);

  bool chosen(size_t token) const { return ranks_[token] == 0; }
  Layout layout(size_t token) const { return layouts_[token]; }

 private:
  void find_layout(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks);
  void rank(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks);

  std::bitset<4096> said_;   // the stems of the utterance's content words, hashed
  unsigned from_first_ = 0;  // a bit for each item that the utterance names
  int from_last_ = 0;        // how many of the last items it names
  std::vector<Layout> layouts_;
  std::vector<uint8_t> ranks_;
};

}  // namespace gecor
