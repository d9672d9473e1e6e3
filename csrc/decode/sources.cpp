#include "decode/sources.h"

#include <algorithm>

namespace gecor {

void find_sources(const Window& window, std::vector<OutputWord>& words, Arena& arena) {
  const Arena::Scope scope(arena);
  const int count = static_cast<int>(words.size());
  const int start = window.utterance_start(), length = window.end_marker() - start;
  uint64_t* keys = arena.take<uint64_t>(count);
  for (int i = 0; i < count; ++i) keys[i] = word_key(words[i].text);
  const auto point = [&](int word, int position) {
    words[word] = {position, window[position].text};
  };

  // The longest common subsequence of the words from i on and the utterance from j on.
  int* table = arena.take<int>((count + 1) * (length + 1));
  const auto common = [&](int i, int j) -> int& { return table[i * (length + 1) + j]; };
  for (int i = count; i >= 0; --i) {
    for (int j = length; j >= 0; --j) {
      common(i, j) = i == count || j == length ? 0
                     : keys[i] == window[start + j].key
                         ? common(i + 1, j + 1) + 1
                         : std::max(common(i + 1, j), common(i, j + 1));
    }
  }
  for (int i = 0, j = 0; i < count && j < length;) {
    if (keys[i] == window[start + j].key) {
      point(i++, start + j++);
    } else {
      ++(common(i + 1, j) >= common(i, j + 1) ? i : j);
    }
  }

  for (int i = 0; i < count; ++i) {
    int best = 0, longest = 0;
    for (int position = window.end_marker() - 1; position >= 0; --position) {
      int run = 0;
      while (i + run < count && words[i + run].position == OutputWord::kGenerated &&
             position + run < window.end_marker() && window[position + run].key == keys[i + run] &&
             (run == 0 || window.continues(position + run - 1))) {
        ++run;
      }
      if (run > longest) best = position, longest = run;
    }
    for (int k = 0; k < longest; ++k) point(i + k, best + k);
  }
}

}  // namespace gecor
