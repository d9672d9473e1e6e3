#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gecor {

// The first entries of every model's vocabulary.
enum SpecialWord : int { kPadding, kUnknown, kStart, kEnd, kSpecialWords };

// A list of words that is searched by word_key. Someone else owns the text.
class Vocabulary {
 public:
  Vocabulary() = default;
  explicit Vocabulary(std::vector<std::string_view> words);

  int size() const { return static_cast<int>(words_.size()); }
  std::string_view word(int id) const { return words_[id]; }
  int find(uint64_t key, int missing) const;
  bool contains(uint64_t key) const { return find(key, -1) >= 0; }

 private:
  size_t slot_of(uint64_t key) const;

  std::vector<std::string_view> words_;
  std::vector<uint64_t> keys_;
  std::vector<int> slots_{-1};  // open addressing; a power of two, never full
};

}  // namespace gecor
