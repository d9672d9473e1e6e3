// What can be seen in a turn without a model: fillers, editing terms, and words that must stay.
#pragma once

#include <cstdint>
#include <vector>

#include "text/tokenizer.h"

namespace gecor {

// In "for six, I mean eight", "for six" is the reparandum, "I mean" the editing term and "eight"
// the repair.
enum Mark : uint16_t {
  kFiller = 1 << 0,      // "er", which is a word in other places
  kSureFiller = 1 << 1,  // "uh", or the "b-b-" of "b-b-brother"
  kAside = 1 << 2,       // "well", "you know"
  kEditingTerm = 1 << 3,
  kFirmTerm = 1 << 4,  // set off or doubled, or a phrase that has little other use
  kNegation = 1 << 5,
  kNumeral = 1 << 6,   // holds a number
  kDictated = 1 << 7,  // a bare number or a spelled letter, which is meant each time it is said
  kQuoted = 1 << 8,    // after an opening quotation mark, up to and with the closing one
  kCode = 1 << 9,      // or a URL, an address or a path
  kPunctuation = 1 << 10,
  kPause = 1 << 11,  // a comma, a dash or an ellipsis
  kSentenceEnd = 1 << 12,
  kOpensTerm = 1 << 13,  // the first word of two
};

// Splits "b-b-brother" into "b-b-" and "brother".
void split_stutters(std::vector<Token>& tokens);

class Speech {
 public:
  void read(const std::vector<Token>& tokens);

  int size() const { return static_cast<int>(marks_.size()); }
  // Whether a token has any of the marks. One outside the turn has none.
  bool is(int token, int marks) const {
    return token >= 0 && token < size() && (marks_[token] & marks);
  }
  bool opens_sentence(int token) const { return token == 0 || is(token - 1, kSentenceEnd); }
  int count(int marks) const;
  // Whether it seems to be in a language in which "um" or "er" is a word.
  bool foreign() const { return foreign_; }

 private:
  void mark_quotations(const std::vector<Token>& tokens);
  void mark_calls(const std::vector<Token>& tokens);
  bool is_word(const std::vector<Token>& tokens, int at) const;
  void mark_fillers(const std::vector<Token>& tokens);
  void mark_terms(const std::vector<Token>& tokens);

  std::vector<uint16_t> marks_;
  bool foreign_ = false;
};

}  // namespace gecor
