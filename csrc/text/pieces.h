// Cuts a long turn where no disfluency is likely to cross the cut.
#pragma once

#include <string_view>
#include <vector>

#include "text/speech.h"

namespace gecor {

constexpr int kMaxUtteranceTokens = 2000;

// A decoder has steps for only so many edits, and does best on turns of the length that it saw.
constexpr int kPieceTokens = 48;

struct Piece {
  std::string_view text;  // with the space after it
  bool verbatim;          // It holds part of a quotation, and so must stay as it is.
};

class Pieces {
 public:
  // Returns false past kMaxUtteranceTokens. No piece has more than `longest` tokens.
  bool cut(std::string_view utterance, int longest);

  const std::vector<Piece>& all() const { return pieces_; }

 private:
  int merit(int token) const;

  std::vector<Token> tokens_;
  Speech speech_;
  std::vector<Piece> pieces_;
};

}  // namespace gecor
