#include "resolve/terms.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "text/lexicon.h"

namespace gecor {
namespace {

// These were chosen on MTRAG's turns.
constexpr float kPreviousTurn = 0.1f;
constexpr float kFromAnswers = 0.4f, kFromHead = 0.7f;
constexpr float kLightest = 0.05f;

}  // namespace

void Query::clear() {
  entries_.clear();
  std::fill_n(copied_, kMaxWindow, 0.0);
  total_ = 0;
}

void Query::add(const Token& token, float weight) {
  if (is_content(token)) entries_.push_back({stem_key(token), token.text, weight, entries_.size()});
}

void Query::add_text(std::string_view text) {
  tokens_.clear();
  tokenize(text, SIZE_MAX, tokens_);
  for (const Token& token : tokens_) add(token, 1);
}

void Query::add_utterance(const Window& window, const Guard& guard) {
  for (int i = 0; i < window.speech().size(); ++i) {
    if (!guard.disfluent(i)) add(window[window.utterance_start() + i], 1);
  }
  if (!entries_.empty() || window.utterance_start() > 0) return;
  for (int i = 0; i < window.end_marker(); ++i) {  // "The Who" has no other words to search for.
    const Token& token = window[i];
    if (token.punctuation() || guard.disfluent(i)) continue;
    entries_.push_back({token.key, token.text, 1, entries_.size()});
  }
}

void Query::count_answer(const Window& window, const std::vector<OutputWord>& words,
                         double probability) {
  total_ += probability;
  for (const OutputWord& word : words) {
    if (word.position >= 0 && word.position < window.utterance_start()) {
      copied_[word.position] += probability;
    }
  }
}

void Query::add_history(const Window& window, const float* needs) {
  const std::vector<Turn>& turns = window.request().turns;
  int previous = static_cast<int>(turns.size()) - 1;
  while (previous >= 0 && turns[previous].role != Role::kUser) --previous;
  const int count = window.utterance_start();
  uint64_t stems[kMaxWindow];
  for (int i = 0; i < count; ++i) stems[i] = is_content(window[i]) ? stem_key(window[i]) : 0;

  for (int i = 0; i < count; ++i) {
    if (!stems[i] || std::find(stems, stems + i, stems[i]) != stems + i) continue;
    double copied = 0, needed = 0, mentions = 0;
    bool asked = false;
    for (int j = i; j < count; ++j) {
      if (stems[j] != stems[i]) continue;
      copied += copied_[j], needed += needs ? needs[j] : 0, ++mentions;
      asked |= window[j].turn == previous;
    }
    const double share = total_ > 0 ? copied / total_ : 0;
    const double leaning =
        needs ? kFromAnswers * share + kFromHead * std::sqrt(needed / mentions) : std::sqrt(share);
    // Under 1, so that the turn's own spelling of a word comes first.
    const float weight = std::min(std::max<float>(leaning, asked * kPreviousTurn), 0.99f);
    if (weight >= kLightest) add(window[i], weight);
  }
}

void Query::write(std::vector<Term>& terms) {
  const auto heavier = [](const Entry& a, const Entry& b) {
    return std::tie(b.weight, a.order) < std::tie(a.weight, b.order);
  };
  std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
    return a.stem != b.stem ? a.stem < b.stem : heavier(a, b);
  });
  const auto end = std::unique(entries_.begin(), entries_.end(),
                               [](const Entry& a, const Entry& b) { return a.stem == b.stem; });
  std::sort(entries_.begin(), end, heavier);
  terms.resize(end - entries_.begin());
  for (size_t i = 0; i < terms.size(); ++i) {
    terms[i].text = entries_[i].text;
    terms[i].weight = entries_[i].weight;
  }
}

}  // namespace gecor
