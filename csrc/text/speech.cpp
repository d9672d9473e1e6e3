#include "text/speech.h"

#include <algorithm>
#include <string_view>

#include "text/lexicon.h"
#include "text/unicode.h"

namespace gecor {
namespace {

using Text = std::string_view;

struct Phrase {
  constexpr Phrase(Text a, Text b, int marks)
      : first(ascii_key(a)), second(ascii_key(b)), marks(marks) {}
  uint64_t first, second;
  int marks;
};

constexpr int kFirm = kEditingTerm | kFirmTerm;
constexpr Phrase kPhrases[] = {
    {"i", "mean", kFirm},
    {"i", "meant", kFirm},
    {"scratch", "that", kEditingTerm},
    {"strike", "that", kEditingTerm},
    {"make", "that", kEditingTerm},
    {"make", "it", kEditingTerm},
    {"change", "that", kEditingTerm},
    {"cancel", "that", kEditingTerm},
    {"forget", "that", kEditingTerm},
    {"forget", "it", kEditingTerm},
    {"never", "mind", kFirm},
    {"my", "bad", kFirm},
    {"my", "mistake", kFirm},
    {"excuse", "me", kEditingTerm},
    {"pardon", "me", kFirm},
    {"hang", "on", kEditingTerm},
    {"hold", "on", kEditingTerm},
    {"better", "yet", kFirm},
    {"or", "better", kEditingTerm},
    {"should", "say", kEditingTerm},
    {"second", "thought", kFirm},
    {"start", "again", kEditingTerm},
    {"me", "rephrase", kFirm},
    {"or", "rather", kFirm},
    {"or", "actually", kFirm},
    {"or", "wait", kFirm},
    {"better", "question", kFirm},
    {"more", "specifically", kEditingTerm},
    {"me", "say", kEditingTerm},
    {"me", "ask", kEditingTerm},
    {"or", "tell", kEditingTerm},
    {"you", "know", kAside},
    {"me", "see", kAside},
    {"me", "think", kAside},
};

bool adjacent(const Token& left, const Token& right) {
  return left.text.data() + left.text.size() == right.text.data();
}

bool made_of(Text text, Text characters) { return text.find_first_not_of(characters) == text.npos; }

// The key of a word without its repeated letters, so that "Uhhh" is "uh".
uint64_t squeezed_key(Text word) {
  uint64_t key = kEmptyKey;
  for (size_t i = 0; i < word.size(); ++i) {
    if (i == 0 || (word[i] | 0x20) != (word[i - 1] | 0x20)) key = extend_key(key, word[i] | 0x20);
  }
  return key;
}

int own_marks(const Token& token) {
  const Text text = token.text;
  if (token.shape == Shape::kSymbol) {
    const bool dots = text == "…" || (text.size() > 1 && made_of(text, "."));
    if (dots || made_of(text, ",-") || text == "—" || text == "–") return kPunctuation | kPause;
    const bool ends = made_of(text, ".?!") || text == "。" || text == "？" || text == "！";
    return kPunctuation | (ends ? kSentenceEnd : 0);
  }
  if (token.shape == Shape::kNumber) return kNumeral | kDictated;
  if (token.shape == Shape::kVerbatim) return kCode;
  if (token.shape == Shape::kAlphanumeric) return kNumeral;
  const int classes = word_classes(token.key);
  const bool compound = text.find('-') != text.npos &&  // "twenty-five"
                        word_classes(word_key(text.substr(0, text.find('-')))) & kNumberWord;
  const bool letter = text.size() == 1 && !(classes & kFunctionWord);
  return (classes & kNumberWord || compound ? kNumeral | kDictated : 0) | (letter ? kDictated : 0) |
         (classes & kNegationWord ? kNegation : 0) | (classes & kAsideWord ? kAside : 0) |
         (classes & kRetractingWord ? kEditingTerm : 0);
}

// The length of "b-b-" in "b-b-brother", or 0.
size_t stutter_length(Text text) {
  const size_t start = text.rfind('-') + 1;
  if (start < 2) return 0;
  const Text word = text.substr(start);
  const auto letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  if (word.empty() || !letter(word[0]) || text.find_first_of("./@_\\") != text.npos) return 0;
  const uint64_t key = word_key(word);
  int parts = 0;
  Text part;
  for (size_t at = 0; at < start; at += part.size() + 1, ++parts) {
    part = text.substr(at, text.find('-', at) - at);
    if (part.empty() || word_key(part) != word_key(word.substr(0, part.size()))) return 0;
  }
  if (part.size() == word.size()) {  // Not "bye-bye", "so-so" or "A-A-A".
    return (word_classes(key) & kOpensPhrase && word != "A") || listed(key, "um er") ? start : 0;
  }
  if (parts > 1) return start;
  // "re-read", "t-test" and "D-Day" are words.
  const bool compound =
      part.size() > 3 || (text[0] < 'a' && word[0] < 'a') ||
      listed(word_key(part), "re co de un pre pro no non in ex bi mis dis sub out off up e x") ||
      listed(
          stem_key({word, key, Shape::kLower}),
          "test table type top tube day boy ball corp clamp clas cell channel shape shaped serie "
          "score statistic rated plate mode lysine leucine dimer dimensional frame factor");
  return compound ? 0 : start;
}

}  // namespace

void split_stutters(std::vector<Token>& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Text text = tokens[i].text;
    const size_t length = tokens[i].punctuation() ? 0 : stutter_length(text);
    if (length == 0) continue;
    const auto part = [](Text word) {
      return Token{word, word_key(word), word[0] < 'a' ? Shape::kTitle : Shape::kLower};
    };
    tokens[i] = part(text.substr(0, length));
    tokens.insert(tokens.begin() + ++i, part(text.substr(length)));
  }
}

int Speech::count(int marks) const {
  return static_cast<int>(
      std::count_if(marks_.begin(), marks_.end(), [&](int own) { return own & marks; }));
}

// A mark that is never closed, as in 27" or the dogs' bowls, quotes nothing.
void Speech::mark_quotations(const std::vector<Token>& tokens) {
  constexpr std::pair<Text, Text> kPairs[] = {{"\"", "\""}, {"“", "”"}, {"'", "'"},
                                              {"‘", "’"},   {"«", "»"}, {"「", "」"}};
  for (const auto& [opening, closing] : kPairs) {
    for (int i = 0, open = -1; i < size(); ++i) {
      if (!is(i, kPunctuation)) continue;
      const bool after_word = i > 0 && adjacent(tokens[i - 1], tokens[i]) &&
                              !is(i - 1, kPunctuation) && tokens[i - 1].shape != Shape::kUnspaced;
      if (open >= 0 && tokens[i].text == closing) {
        while (open < i) marks_[++open] |= kQuoted;
        open = -1;
      } else if (tokens[i].text == opening && !after_word) {
        open = i;
      }
    }
  }
}

// The arguments in "f(a, a)".
void Speech::mark_calls(const std::vector<Token>& tokens) {
  for (int i = 1, open = -1; i < size(); ++i) {
    if (tokens[i].text == "(" && adjacent(tokens[i - 1], tokens[i]) && !is(i - 1, kPunctuation)) {
      open = i;
    } else if (open >= 0 && tokens[i].text == ")") {
      while (open < i) marks_[++open] |= kQuoted;
      open = -1;
    }
  }
}

// Whether what is spelt like a filler, and not set off as one, is a word: a unit, the verb "err",
// or German, Portuguese, Dutch or Scandinavian.
bool Speech::is_word(const std::vector<Token>& tokens, int at) const {
  const uint64_t key = tokens[at].key;
  if (foreign_ && listed(key, "um er")) return true;
  if (is(at + 1, kPause | kFiller) || is(at - 1, kFiller)) return false;
  if (key == ascii_key("err")) {
    return is(size() - 1, kSentenceEnd) ||
           (at > 0 && listed(tokens[at - 1].key, "to the if return"));
  }
  return key == ascii_key("um") && at > 0 && tokens[at - 1].shape == Shape::kNumber &&
         (is(at + 1, kPunctuation) ||
          (at + 2 < size() && listed(tokens[at + 1].key, "to in into") &&
           listed(tokens[at + 2].key, "mm nm cm m inches millimetres millimeters size diameter")));
}

void Speech::mark_fillers(const std::vector<Token>& tokens) {
  const auto any = [&](auto test) { return std::any_of(tokens.begin(), tokens.end(), test); };
  int classes = 0;
  for (const Token& token : tokens) classes |= word_classes(token.key);
  const bool english = classes & kOnlyEnglish;
  foreign_ = !english && classes & kForeignWord;
  for (int i = 0; i < size(); ++i) {
    const Token& token = tokens[i];
    if (is(i, kQuoted | kPunctuation | kCode | kNumeral)) continue;
    if (token.text.back() == '-') marks_[i] = kFiller | kSureFiller;
    if (token.text.size() < 2 || !made_of(token.text, "aehmruAEHMRU")) continue;
    const uint64_t key = squeezed_key(token.text);
    if (!listed(key, "uh um uhm umh erm ehm er eh ah hm m ahm")) continue;

    const bool set_off = (opens_sentence(i) || is(i - 1, kPause)) &&
                         (i + 1 == size() || is(i + 1, kPause | kSentenceEnd));
    const bool capitals = token.shape == Shape::kUpper
                              ? any([](const Token& t) { return t.shape == Shape::kLower; })
                              : token.shape == Shape::kTitle && !opens_sentence(i);
    const bool unit = is(i - 1, kDictated) && listed(token.key, "um mm ah");
    const bool answer = i + 1 < size() && listed(tokens[i + 1].key, "huh hum");
    if (answer || (!set_off && (capitals || (unit && token.key != ascii_key("um"))))) continue;
    if (!set_off && is_word(tokens, i)) continue;
    marks_[i] |= kFiller;

    const bool mentioned = i > 0 && listed(tokens[i - 1].key, "word say says saying");
    const bool measures = unit && tokens[i - 1].shape == Shape::kNumber && i + 1 < size() &&
                          is_content(tokens[i + 1]) && !is(i + 1, kNumeral);  // "a 5 um filter"
    const bool sure = token.key == ascii_key("um")
                          ? set_off || (english && !measures)
                          : listed(key, "uh um uhm erm") || (set_off && key == ascii_key("er"));
    if (sure && !mentioned) marks_[i] |= kSureFiller;
  }
}

void Speech::mark_terms(const std::vector<Token>& tokens) {
  for (int i = 0; i + 1 < size(); ++i) {
    for (const Phrase& phrase : kPhrases) {
      if (tokens[i].key != phrase.first || tokens[i + 1].key != phrase.second) continue;
      for (int at : {i, i + 1}) marks_[at] = (marks_[at] & ~kNegation) | phrase.marks;
      marks_[i] |= kOpensTerm;
    }
  }
  for (int i = 0; i < size(); ++i) {
    if (tokens[i].key == ascii_key("oh") && (is(i - 1, kDictated) || is(i + 1, kDictated)) &&
        !is(i - 1, kPause | kEditingTerm) && !is(i + 1, kPause | kEditingTerm)) {
      marks_[i] = (marks_[i] & kQuoted) | kNumeral | kDictated;
    }
    const bool numero = i + 2 < size() && tokens[i].text == "No" && tokens[i + 1].text == "." &&
                        tokens[i + 2].shape == Shape::kNumber && !opens_sentence(i) &&
                        !is(i - 1, kPause);
    if (is(i, kQuoted) || numero) marks_[i] &= ~(kFirm | kAside);
    if (!is(i, kEditingTerm)) continue;
    // What comes before a "no" cannot make it firm: "sorry, no sugar" still means none.
    const bool led = !is(i, kNegation) && (is(i - 1, kPause | kSentenceEnd | kFiller | kNegation) ||
                                           (i > 0 && tokens[i - 1].key == ascii_key("or")));
    const bool doubled = !is(i, kOpensTerm) && is(i + 1 + is(i + 1, kFiller), kEditingTerm);
    const bool again = i > 0 && tokens[i - 1].key == tokens[i].key;
    if (led || doubled || again || is(i + 1, kPause | kSentenceEnd)) marks_[i] |= kFirmTerm;
  }
  for (int i = size() - 2; i >= 0; --i) {  // "oh oh seven"
    if (tokens[i].key == ascii_key("oh") && is(i + 1, kDictated)) marks_[i] = marks_[i + 1];
  }
}

void Speech::read(const std::vector<Token>& tokens) {
  marks_.clear();
  for (const Token& token : tokens) marks_.push_back(static_cast<uint16_t>(own_marks(token)));
  mark_quotations(tokens);
  mark_calls(tokens);
  mark_fillers(tokens);
  mark_terms(tokens);
}

}  // namespace gecor
