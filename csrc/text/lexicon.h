// The few English words whose part in a sentence the engine must know without a model.
#pragma once

#include <cstdint>
#include <string_view>

#include "text/tokenizer.h"

namespace gecor {

enum WordClass : uint16_t {
  kFunctionWord = 1 << 0,  // says nothing of the subject
  kOnlyEnglish = 1 << 1,   // a function word that the languages with "um" and "er" lack
  kOpensPhrase = 1 << 2,   // cannot follow the "no" of "no sugar"
  kNegationWord = 1 << 3,
  kNumberWord = 1 << 4,
  kCalendarWord = 1 << 5,
  kAsideWord = 1 << 6,       // may only fill a pause: "well", "like"
  kRetractingWord = 1 << 7,  // may take back what was just said: "sorry", "no"
  kCountsItems = 1 << 8,     // a number after it picks from a list: "option 2", "the first three"
  kQuestionWord = 1 << 10,
  kForeignWord = 1 << 9,  // common in a language in which "um" or "er" is a word
};

constexpr std::string_view kPlacesInList =
    "one two three four five six seven eight nine ten 1 2 3 4 5 6 7 8 9 10 #1 #2 #3 #4 #5 #6 #7 #8 "
    "#9 #10 1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th";

// word_key, for lower-case ASCII.
constexpr uint64_t ascii_key(std::string_view word) {
  uint64_t key = kEmptyKey;
  for (char c : word) key = extend_key(key, static_cast<char32_t>(c));
  return key;
}

// A word's classes, by its word_key.
uint16_t word_classes(uint64_t key);

// Whether a word is in a list of lower-case words with spaces between them.
bool listed(uint64_t key, std::string_view words);

// Whether a search would look for this token.
inline bool is_content(const Token& token) {
  return !token.punctuation() && !(word_classes(token.key) & kFunctionWord);
}

// Whether a turn that starts and ends so asks for information.
bool asks(const Token& first, const Token& last);

// A key that a word shares with its plural.
uint64_t stem_key(const Token& token);

}  // namespace gecor
