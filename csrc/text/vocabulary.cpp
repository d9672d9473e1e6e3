#include "text/vocabulary.h"

#include "errors.h"
#include "text/tokenizer.h"

namespace gecor {
namespace {

// Only words chosen to collide get this far from home, and they would make every search slow.
constexpr size_t kLongestProbe = 256;
constexpr size_t kCrowded = SIZE_MAX;

}  // namespace

Vocabulary::Vocabulary(std::vector<std::string_view> words) : words_(std::move(words)) {
  size_t capacity = 1;
  while (capacity <= 2 * words_.size()) capacity *= 2;
  slots_.assign(capacity, -1);
  keys_.reserve(words_.size());
  for (std::string_view word : words_) {
    const uint64_t key = word_key(word);
    const size_t slot = slot_of(key);
    if (slot == kCrowded) throw ModelError("the vocabulary has too many colliding words");
    if (slots_[slot] < 0) slots_[slot] = static_cast<int>(keys_.size());
    keys_.push_back(key);
  }
}

size_t Vocabulary::slot_of(uint64_t key) const {
  for (size_t probe = 0; probe < kLongestProbe; ++probe) {
    const size_t slot = (key + probe) & (slots_.size() - 1);
    if (slots_[slot] < 0 || keys_[slots_[slot]] == key) return slot;
  }
  return kCrowded;
}

int Vocabulary::find(uint64_t key, int missing) const {
  const size_t slot = slot_of(key);
  return slot == kCrowded || slots_[slot] < 0 ? missing : slots_[slot];
}

}  // namespace gecor
