#include "text/vocabulary.h"

#include "errors.h"
#include "text/tokenizer.h"

namespace gecor {

Vocabulary::Vocabulary(std::vector<std::string_view> words) : words_(std::move(words)) {
  size_t capacity = 1;
  while (capacity <= 2 * words_.size()) capacity *= 2;
  slots_.assign(capacity, -1);
  keys_.reserve(words_.size());
  for (std::string_view word : words_) {
    const uint64_t key = word_key(word);
    const size_t slot = slot_of(key);
    // Only words chosen to collide get this far from home, and they would make loading quadratic.
    constexpr size_t kLongestProbe = 256;
    if (((slot - key) & (capacity - 1)) > kLongestProbe) {
      throw ModelError("the vocabulary has too many colliding words");
    }
    if (slots_[slot] < 0) slots_[slot] = static_cast<int>(keys_.size());
    keys_.push_back(key);
  }
}

size_t Vocabulary::slot_of(uint64_t key) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = key & mask;
  while (slots_[slot] >= 0 && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
  return slot;
}

int Vocabulary::find(uint64_t key, int missing) const {
  const int id = slots_[slot_of(key)];
  return id < 0 ? missing : id;
}

}  // namespace gecor
