#include "text/guard.h"

#include <algorithm>

#include "text/deletions.h"
#include "text/lexicon.h"

namespace gecor {
namespace {

// The probability that an answer needs, for a deletion of each Risk.
constexpr double kBars[] = {0, 0.2, 0.6, 0.85, 2};

// "The one with the heated pool" has two.
constexpr int kMostDescribingWords = 4;
constexpr double kDescribingBar = 0.08;

// In words, of a repeat that is taken out without a model.
constexpr int kLongestEcho = 3;

// Also "er" and "um" in a turn with no sign of any language, unless mentioned or perhaps a unit.
bool is_sure_filler(const Window& window, int token) {
  const Speech& speech = window.speech();
  const int at = window.utterance_start() + token;
  if (speech.is(token, kSureFiller)) return true;
  if (!speech.is(token, kFiller) || speech.foreign()) return false;
  if (token > 0 && listed(window[at - 1].key, "word say says saying")) return false;
  const bool unit =
      token > 0 && window[at - 1].shape == Shape::kNumber && !speech.is(token + 1, kNumeral);
  return listed(window[at].key, unit ? "er" : "er um");
}

}  // namespace

// Whether words from elsewhere stand next to the gap.
bool Guard::is_replaced(int first, int last) const {
  const int start = window_->utterance_start();
  const std::vector<OutputWord>& words = *words_;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].position >= start) continue;
    const int before = i == 0 ? start - 1 : words[i - 1].position;
    const int after = i + 1 == words.size() ? window_->end_marker() : words[i + 1].position;
    if ((before == start + first - 1 && (first > 0 || i == 0)) || after == start + last)
      return true;
  }
  return false;
}

// A pronoun, a vague noun or a place in a list may give way to what it stands for.
bool Guard::may_replace(int first, int last, double probability) const {
  const Window& window = *window_;
  const Speech& speech = window.speech();
  const int start = window.utterance_start();
  if (last == first + 1 && listed(window[start + first].key, "i me you")) return false;
  int described = 0;
  for (int i = first; i < last; ++i) {
    const Token& token = window[start + i];
    const auto again = [&](const OutputWord& word) {
      return word.position >= 0 && word.position < start && window[word.position].key == token.key;
    };
    if (speech.is(i, kPunctuation) && !speech.is(i, kQuoted)) continue;
    if (!speech.is(i, kDictated) && std::any_of(words_->begin(), words_->end(), again)) continue;
    if (speech.is(i, kNegation | kQuoted | kCode)) return false;
    if (speech.is(i, kNumeral)) {
      const Token& next = window[start + i + 1];
      const bool counts = i > 0 && word_classes(window[start + i - 1].key) & kCountsItems;
      const bool measures =
          is_content(next) || speech.is(i + 1, kNumeral) || speech.is(i - 1, kNumeral);
      // "For eight" and "at seven" are a party and a time, but "for one of them" is neither.
      const bool amount = i > 0 && listed(window[start + i - 1].key, "for at by until around") &&
                          token.key != ascii_key("one");
      const bool small = listed(token.key, kPlacesInList) && !amount;
      if (!small || speech.is(i - 1, kDictated) || speech.is(i + 1, kDictated) ||
          (measures && !counts && token.key != ascii_key("one")))
        return false;
    } else if (is_content(token)) {
      if (token.shape == Shape::kTitle && !speech.opens_sentence(i)) return false;
      ++described;
    }
  }
  return described == 0 || (described <= kMostDescribingWords && probability >= kDescribingBar);
}

bool Guard::may_delete(int first, int last, double probability) const {
  if (rules_.keeps_speech) return false;
  bool guarded = rules_.english;
  for (int i = first; i < last; ++i) guarded |= window_->speech().is(i, kProtected);
  if (!guarded) return true;
  // A repair may have a pronoun for what came before, or end in a term: "no, when did he",
  // "rather".
  const Token& token = (*window_)[window_->utterance_start() + first];
  if (corrected_ && last == first + 1 && listed(token.key, "he she it they rather instead"))
    return true;
  return probability >=
         kBars[static_cast<int>(deletion_risk(*window_, kept_, first, last, moved_))];
}

// Words move only in a correction, or around a phrase of the history. Digits stay side by side.
bool Guard::keeps_order() const {
  const Speech& speech = window_->speech();
  const std::vector<OutputWord>& words = *words_;
  const int start = window_->utterance_start();
  bool borrows = false;
  for (size_t i = 0, latest = 0; i < words.size(); ++i) {
    const int own = words[i].position - start;
    borrows |= own < 0 && words[i].position != OutputWord::kGenerated;
    if (own < 0) continue;
    if (words[i].position < words[latest].position && speech.is(own, kProtected) && !corrected_)
      return false;
    latest = i;
    const bool joined =
        speech.is(own, kDictated) && speech.is(own + 1, kDictated) && !disfluent_[own + 1];
    if (joined && (i + 1 == words.size() || words[i + 1].position != words[i].position + 1))
      return false;
  }
  return !moved_ || corrected_ || borrows;
}

// After the nearest earlier word of the utterance that is there.
void Guard::restore(int first, int last) {
  const int start = window_->utterance_start();
  int anchor = first - 1;
  while (anchor >= 0 && !kept_[anchor]) --anchor;
  auto at = words_->begin();
  if (anchor >= 0) {
    at = std::find_if(at, words_->end(),
                      [&](const OutputWord& word) { return word.position == start + anchor; }) +
         1;
  }
  for (int i = first; i < last; ++i) {
    at = words_->insert(at, {start + i, (*window_)[start + i].text}) + 1;
    kept_[i] = true;
  }
}

// Fillers take with them the marks that set them off, and no others.
void Guard::keep_punctuation(int first, int last) {
  const Speech& speech = window_->speech();
  for (int i = first; i < last; ++i) {
    if (!speech.is(i, kFiller | kPunctuation)) return;
  }
  bool ended = speech.opens_sentence(first);
  for (int i = first; i < last; ++i) {
    if (speech.is(i, kFiller)) continue;
    const bool closes_aside =
        speech.is(last - 1, kPause | kSentenceEnd) || speech.is(last, kSentenceEnd);
    const bool own = speech.is(i, kSentenceEnd) ? !ended
                     : speech.is(i, kPause) ? i == first && !closes_aside && last < speech.size()
                                            : true;
    ended |= speech.is(i, kSentenceEnd);
    if (own) restore(i, i + 1);
  }
}

// Takes out the words up to `last` if they are said again from `again`: "my, um, my keys".
bool Guard::sweep_echo(int last, int again) {
  const Speech& speech = window_->speech();
  const WindowToken* tokens = &(*window_)[window_->utterance_start()];
  const int end = last + 1 - speech.is(last, kPause);
  for (int length = std::min({kLongestEcho, end, speech.size() - again}); length > 0; --length) {
    bool same = is_content(tokens[end - 1]) || word_classes(tokens[end - 1].key) & kOpensPhrase;
    for (int k = 0, at = end - length; k < length; ++k, ++at) {
      same &= tokens[at].key == tokens[again + k].key && kept_[at] && kept_[again + k] &&
              !speech.is(at, kProtected | kDictated | kPunctuation);
    }
    if (!same || (length == 1 && is_content(tokens[end - 1]))) continue;
    std::fill(kept_ + end - length, kept_ + last + 1, false);
    return true;
  }
  return false;
}

// Takes out the sure fillers that the model left in.
void Guard::sweep() {
  const Window& window = *window_;
  const Speech& speech = window.speech();
  const int start = window.utterance_start();
  for (int i = 0; i < speech.size(); ++i) {
    if (!kept_[i] || !is_sure_filler(*window_, i)) continue;
    int before = i - 1;
    while (before >= 0 && !kept_[before]) --before;
    const bool opens = before < 0 || speech.is(before, kSentenceEnd);
    int after = i + 1;
    while (after < speech.size() && !kept_[after]) ++after;
    const bool closed = speech.is(after, opens ? kPause | kSentenceEnd : kPause);
    kept_[i] = false, disfluent_[i] = true;
    if (closed) kept_[after] = false;
    if (sweep_echo(before, after + closed)) continue;
    // No comma of the text's own follows "the" or "is".
    if (closed && before > 0 && speech.is(before, kPause) && kept_[before - 1] &&
        word_classes(window[start + before - 1].key) & kOpensPhrase) {
      kept_[before] = false;
    }
  }
  for (int i = 1, before = -1; i < speech.size(); ++i) {  // No mark opens a sentence.
    if (kept_[i - 1]) before = i - 1;
    const bool opens = before < 0 || speech.is(before, kSentenceEnd);
    if (opens && !kept_[i - 1] && disfluent_[i - 1] && speech.is(i, kPause | kSentenceEnd))
      kept_[i] = false;
  }
  const auto swept = [&](const OutputWord& word) {
    return word.position >= start && !kept_[word.position - start];
  };
  words_->erase(std::remove_if(words_->begin(), words_->end(), swept), words_->end());
}

bool Guard::review(const Window& window, GuardRules rules, double probability,
                   std::vector<OutputWord>& words) {
  window_ = &window, rules_ = rules, words_ = &words;
  const Speech& speech = window.speech();
  const int start = window.utterance_start(), count = speech.size();
  std::fill_n(kept_, count + 1, false);
  std::fill_n(disfluent_, count, false);
  moved_ = corrected_ = overruled_ = false;
  int latest = 0;
  for (const OutputWord& word : words) {
    if (word.position < start) continue;
    kept_[word.position - start] = true;
    moved_ |= word.position < latest;
    latest = word.position;
  }

  for (int first = 0, last; first < count; first = last + 1) {
    for (last = first; last < count && !kept_[last];) ++last;
    // Of a gap that is filled from elsewhere, only what ends in a filler or a term is a disfluency.
    int end = last;
    if (first < last && is_replaced(first, last)) {
      while (end > first && !speech.is(end - 1, kFiller | kEditingTerm)) --end;
      while (first < end && end < last && speech.is(end, kPause)) ++end;
      if (rules.english && !may_replace(end, last, probability)) return false;
    }
    if (first == end) continue;
    if (may_delete(first, end, probability)) {
      std::fill(disfluent_ + first, disfluent_ + end, true);
      for (int i = first; i < end; ++i) corrected_ |= speech.is(i, kEditingTerm);
      if (rules.english) keep_punctuation(first, end);
    } else if (moved_ && rules.english) {
      return false;
    } else {
      restore(first, end);
      overruled_ = !rules.keeps_speech;
    }
  }
  if (rules.english && !keeps_order()) return false;
  if (rules.english && !rules.keeps_speech) sweep();
  return true;
}

}  // namespace gecor
