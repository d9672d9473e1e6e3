#include "text/cues.h"

#include <algorithm>

#include "text/lexicon.h"

// Saved models depend on every rule here.

namespace gecor {
namespace {

// Of one stem, in the window.
struct Mentions {
  uint64_t key;
  uint8_t by_user, by_assistant;
  bool in_opening, in_last_request, in_utterance, capitalised;

  static constexpr int kRows = 3 * 4 * 16;
  int row() const {
    const int flags = in_opening + 2 * in_last_request + 4 * in_utterance + 8 * capitalised;
    return (by_user * 4 + by_assistant) * 16 + flags;
  }
};

constexpr int kEchoDistances = 5;
constexpr int kSpeechKinds = 8;

constexpr int kMentionRow = 1;  // Row 0 is for function words and punctuation.
constexpr int kLayoutRow = kMentionRow + Mentions::kRows;
constexpr int kSpeechRow = kLayoutRow + (kMostItems + 1) * 4;
constexpr int kRows = kSpeechRow + kSpeechKinds * kEchoDistances * 2;

int layout_row(Layout layout) {
  return kLayoutRow + layout.item * 4 + layout.picked * 2 + layout.stressed;
}

int speech_row(const Window& window, int position) {
  const Speech& speech = window.speech();
  const int own = position - window.utterance_start();
  constexpr int kKinds[kSpeechKinds - 1] = {kQuoted,      kSureFiller, kFiller,  kFirmTerm,
                                            kEditingTerm, kDictated,   kNegation};
  int kind = 0;
  while (kind < kSpeechKinds - 1 && !speech.is(own, kKinds[kind])) ++kind;

  // In how many words it is said again, and whether it may be one of the next two, broken off.
  const Token& token = window[position];
  int echo = 0, words = 0;
  bool broken = false;
  for (int next = position + 1; next < window.end_marker() && !echo && words < 8; ++next) {
    if (token.punctuation()) break;
    if (speech.is(own + next - position, kPunctuation | kFiller | kEditingTerm)) continue;
    const std::string_view text = window[next].text;
    ++words;
    if (window[next].key == token.key) echo = std::min(words, kEchoDistances - 1);
    broken |= words <= 2 && text.size() > token.text.size() &&
              word_key(text.substr(0, token.text.size())) == token.key;
  }
  return kSpeechRow + (kind * kEchoDistances + echo) * 2 + broken;
}

}  // namespace

int cue_rows() { return kRows; }

void extract_cues(const Window& window, Cues* cues) {
  const std::vector<Turn>& turns = window.request().turns;
  int last_request = static_cast<int>(turns.size()) - 1;
  while (last_request >= 0 && turns[last_request].role != Role::kUser) --last_request;

  constexpr int kSlots = 2 * kMaxWindow;
  Mentions stems[kMaxWindow];
  int16_t slots[kSlots], stem_of[kMaxWindow], count = 0;
  std::fill_n(slots, kSlots, -1);
  for (int i = 0; i < window.size(); ++i) {
    const WindowToken& token = window[i];
    stem_of[i] = -1;
    if (!is_content(token)) continue;
    const uint64_t key = stem_key(token);
    size_t slot = key % kSlots;
    while (slots[slot] >= 0 && stems[slots[slot]].key != key) slot = (slot + 1) % kSlots;
    if (slots[slot] < 0) stems[slots[slot] = count++] = {key, 0, 0, false, false, false, false};
    Mentions& stem = stems[stem_of[i] = slots[slot]];
    stem.capitalised |= token.capitalised() && !token.opens_line && !window[i - 1].punctuation();
    if (i >= window.utterance_start()) {
      stem.in_utterance = true;
    } else if (turns[token.turn].role == Role::kUser) {
      stem.by_user += stem.by_user < 2;
      stem.in_opening |= turns[token.turn].opening;
      stem.in_last_request |= token.turn == last_request;
    } else {
      stem.by_assistant += stem.by_assistant < 3;
    }
  }
  for (int i = 0; i < window.size(); ++i) {
    const int mention = stem_of[i] < 0 ? 0 : kMentionRow + stems[stem_of[i]].row();
    const int other =
        i < window.utterance_start() ? layout_row(window[i].layout) : speech_row(window, i);
    cues[i] = {static_cast<uint16_t>(mention), static_cast<uint16_t>(other)};
  }
}

}  // namespace gecor
