#include "text/features.h"

#include <algorithm>

namespace gecor {
namespace {

constexpr size_t kAffixBytes = 3;
constexpr int kDistances = 8;

enum Repetition : int {
  kOnOtherSide = 1,  // in the history for a word of the utterance, and the other way round
  kInOtherTurn = 2,  // of the history
  kSaidAgain = 4,    // soon after, in the same turn
  kSaidBefore = 8,
  kPairRepeats = 16,  // with its neighbour, in the same turn
  kRepetitions = 32,
};

constexpr int kShapeRow = 0;
constexpr int kRepetitionRow = kShapeRow + kShapes * 2 * 3;
constexpr int kTurnRow = kRepetitionRow + kRepetitions;
constexpr int kUtteranceRow = kTurnRow + 3 * kDistances;
constexpr int kAffixRow = kUtteranceRow + 1;

uint16_t row(int value) { return static_cast<uint16_t>(value); }

int shape_row(const Window& window, int position) {
  const WindowToken& token = window[position];
  const bool plural = token.text.size() > 2 && (token.text.back() | 0x20) == 's';
  const bool opens_turn = position == 0 || window[position - 1].turn != token.turn;
  const int place = opens_turn ? 2 : token.opens_line;
  return kShapeRow + (static_cast<int>(token.shape) * 2 + plural) * 3 + place;
}

int turn_row(const Window& window, int position) {
  if (position >= window.utterance_start()) return kUtteranceRow;
  const Turn& turn = window.request().turns[window[position].turn];
  const int speaker = turn.opening ? 2 : turn.role == Role::kUser;
  return kTurnRow + speaker * kDistances + std::min(turn.distance, kDistances - 1);
}

// Adds the flags that two tokens with the same word give each other.
void mark_pair(const Window& window, int first, int second, uint8_t* flags) {
  constexpr int kSoon = 16;
  if (window[first].turn != window[second].turn) {
    const int flag = second >= window.utterance_start() ? kOnOtherSide : kInOtherTurn;
    flags[first] |= flag;
    flags[second] |= flag;
  } else if (second - first <= kSoon) {
    flags[first] |= kSaidAgain;
    flags[second] |= kSaidBefore;
    if (window[first + 1].key != window[second + 1].key) return;
    for (int position : {first, first + 1, second, second + 1}) flags[position] |= kPairRepeats;
  }
}

}  // namespace

int feature_rows(int affix_buckets) { return kAffixRow + affix_buckets; }

Affixes affix_rows(std::string_view text, int affix_buckets) {
  const size_t bytes = std::min(text.size(), kAffixBytes);
  const auto prefix = static_cast<uint32_t>(word_key(text.substr(0, bytes)));
  const auto suffix = static_cast<uint32_t>(word_key(text.substr(text.size() - bytes)) >> 32);
  return {row(kAffixRow + prefix % affix_buckets), row(kAffixRow + suffix % affix_buckets)};
}

void extract_features(const Window& window, int affix_buckets, Features* features) {
  // Tokens are chained to the earlier ones whose keys end in the same byte.
  uint8_t flags[kMaxWindow] = {};
  int16_t earlier[kMaxWindow], latest[256];
  std::fill(std::begin(latest), std::end(latest), -1);
  for (int i = 0; i < window.end_marker(); ++i) {
    int16_t& head = latest[window[i].key & 0xff];
    for (int j = head; j >= 0; j = earlier[j]) {
      if (window[j].key == window[i].key) mark_pair(window, j, i, flags);
    }
    earlier[i] = head;
    head = static_cast<int16_t>(i);
  }

  for (int i = 0; i < window.size(); ++i) {
    const auto [prefix, suffix] = affix_rows(window[i].text, affix_buckets);
    features[i] = {prefix, suffix, row(shape_row(window, i)), row(kRepetitionRow + flags[i]),
                   row(turn_row(window, i))};
  }
}

}  // namespace gecor
