// Splits text into the units that models read and copy. Saved models depend on every rule here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gecor {

enum class Shape : uint8_t {
  kLower,
  kTitle,
  kUpper,
  kMixed,
  kNumber,
  kAlphanumeric,
  kVerbatim,  // a URL, an address, a path, a file name or code
  kUnspaced,  // one character of a script without spaces
  kClitic,    // 's, 're, 'll, 've, 'd, 'm
  kSymbol,
};
constexpr int kShapes = 10;

struct Token {
  std::string_view text;
  uint64_t key;  // word_key(text)
  Shape shape;

  bool punctuation() const { return shape == Shape::kSymbol || shape == Shape::kClitic; }
  bool capitalised() const { return shape == Shape::kTitle || shape == Shape::kUpper; }
};

// Appends the tokens of `text`. Returns false, having stopped early, if there are more than
// `limit`.
bool tokenize(std::string_view text, size_t limit, std::vector<Token>& tokens);

// A word as the vocabulary holds it: in lower case, with straight apostrophes.
std::string fold(std::string_view word);

// FNV-1a over code points, with the high bits mixed down.
constexpr uint64_t kEmptyKey = 0xcbf29ce484222325;
constexpr uint64_t extend_key(uint64_t key, char32_t code) {
  key = (key ^ code) * 0x100000001b3;
  return key ^ key >> 29;
}

// A hash of fold(word), by which words are compared.
uint64_t word_key(std::string_view word);

}  // namespace gecor
