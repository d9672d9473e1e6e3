// Holds any model to the promise that what was meant is not deleted.
#pragma once

#include <vector>

#include "text/edits.h"
#include "text/window.h"

namespace gecor {

struct GuardRules {
  bool english;       // Otherwise it guards only negations, numbers, quotations and code.
  bool keeps_speech;  // No disfluency may go.
};

class Guard {
 public:
  // Puts back the words that should not have gone, and takes out the fillers that should have.
  // Returns false if the answer is past mending. `probability` is the model's, for this answer.
  bool review(const Window& window, GuardRules rules, double probability,
              std::vector<OutputWord>& words);

  // Whether the answer reviewed last takes a token of the utterance for a disfluency.
  bool disfluent(int token) const { return disfluent_[token]; }
  // Whether it deleted words that it should not have.
  bool overruled() const { return overruled_; }

 private:
  bool is_replaced(int first, int last) const;
  bool may_replace(int first, int last, double probability) const;
  bool may_delete(int first, int last, double probability) const;
  bool keeps_order() const;
  void restore(int first, int last);
  void keep_punctuation(int first, int last);
  bool sweep_echo(int last, int again);
  void sweep();

  const Window* window_ = nullptr;
  GuardRules rules_{};
  std::vector<OutputWord>* words_ = nullptr;
  bool moved_ = false, corrected_ = false, overruled_ = false;
  bool kept_[kMaxWindow], disfluent_[kMaxWindow];  // for each token of the utterance
};

}  // namespace gecor
