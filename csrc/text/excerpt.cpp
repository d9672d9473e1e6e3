#include "text/excerpt.h"

#include <algorithm>
#include <string_view>

#include "text/lexicon.h"

// Saved models depend on every rule here.

namespace gecor {
namespace {

// What is read first, when there is no room for all.
enum Rank : uint8_t { kChosen, kOpening, kItemHead, kNearSaidWord, kName, kRest, kRanks };

constexpr std::string_view kCardinals[kMostItems] = {
    "one 1 #1", "two 2 #2",   "three 3 #3", "four 4 #4", "five 5 #5",
    "six 6 #6", "seven 7 #7", "eight 8 #8", "nine 9 #9", "ten 10 #10"};
constexpr std::string_view kOrdinals[kMostItems] = {
    "first 1st former", "second 2nd",  "third 3rd",  "fourth 4th", "fifth 5th",
    "sixth 6th",        "seventh 7th", "eighth 8th", "ninth 9th",  "tenth 10th"};

// From 1, or 0 if the word is none of them.
int value_in(const std::string_view (&names)[kMostItems], const Token& token) {
  for (int i = 0; i < kMostItems; ++i) {
    if (listed(token.key, names[i])) return i + 1;
  }
  return 0;
}

bool is_one_of(const Token& token, std::string_view marks) {
  return token.text.size() == 1 && marks.find(token.text[0]) != marks.npos;
}

// Whether "3." or "3)" stands here, for a `number` of 3.
bool numbers_item(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks, size_t at,
                  int number) {
  if (tokens[at].shape != Shape::kNumber || at + 2 >= tokens.size() || number > kMostItems ||
      !listed(tokens[at].key, kCardinals[number - 1])) {
    return false;
  }
  const bool apart = breaks[at] || tokens[at - 1].shape == Shape::kSymbol;
  return is_one_of(tokens[at + 1], apart ? ".):" : ")");
}

}  // namespace

void Excerpt::look_for(const std::vector<Token>& utterance) {
  said_.reset();
  from_first_ = from_last_ = 0;
  for (size_t i = 0; i < utterance.size(); ++i) {
    const Token& token = utterance[i];
    if (is_content(token)) said_.set(stem_key(token) % said_.size());
    const bool last = token.key == ascii_key("last") || token.key == ascii_key("latter");
    const bool first = token.key == ascii_key("first") || token.key == ascii_key("top");
    if (last || first) {
      const int count = i + 1 < utterance.size() ? value_in(kCardinals, utterance[i + 1]) : 0;
      if (last) from_last_ = std::max(count, 1);
      if (first) from_first_ |= (1u << std::max(count, 1)) - 1;
      i += count > 0;
    } else if (token.shape == Shape::kNumber || word_classes(token.key) & kNumberWord) {
      const bool counted = token.shape == Shape::kNumber ||
                           (i > 0 && listed(utterance[i - 1].key, "number option step item"));
      if (counted) from_first_ |= 1u << value_in(kCardinals, token) >> 1;
    } else if (is_content(token)) {
      from_first_ |= 1u << value_in(kOrdinals, token) >> 1;
    }
  }
}

void Excerpt::find_layout(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks) {
  layouts_.assign(tokens.size(), {});
  bool numbered = false, heading = false, enclosed = false;
  int items = 0, item = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const bool symbol = token.shape == Shape::kSymbol;
    if (breaks[i]) item = 0, enclosed = false, heading = token.text[0] == '#' && symbol;
    if (numbers_item(tokens, breaks, i, 1)) {
      numbered = true;
      item = items = 1;
    } else if (numbered ? numbers_item(tokens, breaks, i, items + 1)
                        : breaks[i] && (is_one_of(token, "-*+") || token.text == "•")) {
      item = std::min(++items, kMostItems);
    }
    enclosed ^= symbol && (token.text == "**" || token.text == "\"" || token.text == "“" ||
                           token.text == "”");
    layouts_[i] = {static_cast<uint8_t>(item), false, !symbol && (heading || enclosed)};
  }
  for (Layout& layout : layouts_) {
    layout.picked = layout.item && (from_first_ >> (layout.item - 1) & 1 ||
                                    layout.item > std::min(items, kMostItems) - from_last_);
  }
}

void Excerpt::rank(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks) {
  const int count = static_cast<int>(tokens.size());
  const auto raise = [&](int first, int last, Rank rank) {
    for (int i = std::max(first, 0); i < std::min(last, count); ++i) {
      ranks_[i] = std::min<uint8_t>(ranks_[i], rank);
    }
  };
  ranks_.assign(count, kRest);
  raise(0, 12, kOpening);
  if (tokens.back().text == "?") raise(count - 12, count, kItemHead);
  for (int i = 0; i < count; ++i) {
    const Token& token = tokens[i];
    const Layout layout = layouts_[i];
    if (layout.item && (i == 0 || layout.item != layouts_[i - 1].item)) {
      raise(i, i + (layout.picked ? 12 : 6), layout.picked ? kOpening : kItemHead);
    }
    if (!is_content(token)) continue;
    if (said_[stem_key(token) % said_.size()]) raise(i - 4, i + 4, kNearSaidWord);
    const bool opens_sentence = breaks[i] || is_one_of(tokens[i - 1], ".?!");
    const bool plain = token.shape == Shape::kLower || token.shape == Shape::kNumber ||
                       (token.shape == Shape::kTitle && opens_sentence);
    if (layout.stressed || !plain) raise(i - 1, i + 2, kName);
  }
}

void Excerpt::choose(const std::vector<Token>& tokens, const std::vector<uint8_t>& breaks,
                     size_t budget) {
  find_layout(tokens, breaks);
  if (tokens.size() <= budget) return ranks_.assign(tokens.size(), kChosen);
  rank(tokens, breaks);
  size_t room[kRanks] = {};
  for (uint8_t rank : ranks_) ++room[rank];
  for (size_t& own : room) budget -= own = std::min(own, budget);
  for (uint8_t& rank : ranks_) {
    if (room[rank] > 0) --room[rank], rank = kChosen;
  }
}

}  // namespace gecor
