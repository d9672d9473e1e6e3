#include "text/pieces.h"

#include <algorithm>

namespace gecor {

// Of a cut before this token.
int Pieces::merit(int token) const {
  const std::string_view previous = tokens_[token - 1].text;
  const bool joined =
      previous.end() == tokens_[token].text.begin() && tokens_[token].shape != Shape::kUnspaced;
  const bool sentence = speech_.opens_sentence(token);
  int merit = sentence ? 100 : speech_.is(token - 1, kPause) ? 30 : 0;
  if (joined || speech_.is(token, kPunctuation)) merit -= 1000;
  if (speech_.is(token, kQuoted)) merit -= 500;
  if (!sentence && (speech_.is(token, kFiller) || speech_.is(token - 1, kFiller) ||
                    speech_.is(token - 2, kFiller))) {
    merit -= 60;
  }
  if (speech_.is(token - 1, kDictated) && speech_.is(token, kDictated)) merit -= 60;

  // A correction may reach into the sentence before, and a repeat must be seen whole.
  bool term = false, echo = false;
  for (int i = std::max(token - 3, 0); i < std::min(token + (sentence ? 3 : 8), speech_.size());
       ++i) {
    term |= speech_.is(i, kEditingTerm);
    for (int j = std::max(i - 4, 0); j < token && i >= token; ++j) {
      echo |= tokens_[j].key == tokens_[i].key && !tokens_[i].punctuation();
    }
  }
  return merit - 200 * term - 45 * echo;
}

bool Pieces::cut(std::string_view utterance, int longest) {
  tokens_.clear();
  pieces_.clear();
  if (!tokenize(utterance, kMaxUtteranceTokens, tokens_)) return false;
  split_stutters(tokens_);
  speech_.read(tokens_);
  const int count = speech_.size(), usual = std::min(longest, kPieceTokens);
  const int shortest = std::max(usual / 6, 1);

  size_t start = 0;
  for (int first = 0, last; first < count; first = last) {
    last = count;
    if (count - first > usual) {
      const auto score = [&](int at) { return merit(at) - 2 * std::abs(at - first - usual); };
      last = first + shortest;
      for (int at = last, best = score(at); at <= std::min(first + longest, count - shortest);
           ++at) {
        if (const int own = score(at); own > best) best = own, last = at;
      }
    }
    const size_t end =
        last == count ? utterance.size() : tokens_[last].text.data() - utterance.data();
    pieces_.push_back({utterance.substr(start, end - start),
                       speech_.is(first, kQuoted) || speech_.is(last, kQuoted)});
    start = end;
  }
  return true;
}

}  // namespace gecor
