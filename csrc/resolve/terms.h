// A weighted query for a keyword search: the turn's words, and those that it may lean on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "text/edits.h"
#include "text/guard.h"
#include "text/window.h"

namespace gecor {

struct Term {
  std::string text;
  float weight;  // over 0, and up to 1
};

class Query {
 public:
  void clear();

  // The turn's own words: all of a text's, or a window's but for what `guard` took out.
  void add_text(std::string_view text);
  void add_utterance(const Window& window, const Guard& guard);

  // Once for each of the model's answers, and then once for the window. `needs` is the chance that
  // the turn needs each token, or null.
  void count_answer(const Window& window, const std::vector<OutputWord>& words, double probability);
  void add_history(const Window& window, const float* needs);

  // Each word once: the turn's in their order, and then the others from the heaviest.
  void write(std::vector<Term>& terms);

 private:
  struct Entry {
    uint64_t stem;
    std::string_view text;
    float weight;
    size_t order;
  };
  void add(const Token& token, float weight);

  std::vector<Entry> entries_;
  std::vector<Token> tokens_;
  double copied_[kMaxWindow] = {}, total_ = 0;  // the probability of answers, for each token
};

}  // namespace gecor
