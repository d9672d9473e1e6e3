#include "text/brackets.h"

#include <algorithm>

namespace gecor {

void close_brackets(const Window& window, std::vector<OutputWord>& words) {
  constexpr std::pair<std::string_view, std::string_view> kPairs[] = {
      {"(", ")"}, {"[", "]"}, {"\"", "\""}, {"“", "”"}};
  const auto copied = [&](const OutputWord& word) {
    return word.position >= 0 && word.position < window.utterance_start();
  };
  for (size_t first = 0, last; first < words.size(); first = std::max(last, first + 1)) {
    const auto runs_on = [&](size_t at) {
      return at == first || words[at].position == words[at - 1].position + 1;
    };
    for (last = first; last < words.size() && copied(words[last]) && runs_on(last);) ++last;
    for (const auto& [opening, closing] : kPairs) {
      size_t lone = last;
      for (size_t i = first; i < last; ++i) {
        if (words[i].text == opening || words[i].text == closing) lone = lone == last ? i : last;
      }
      if (lone == last) continue;
      const int before = words[first].position - 1, after = words[last - 1].position + 1;
      if (words[lone].text == opening && window.continues(after - 1) &&
          window[after].text == closing) {
        words.insert(words.begin() + last++, {after, window[after].text});
      } else if (words[lone].text == closing && before >= 0 && window[before].text == opening) {
        words.insert(words.begin() + first, {before, window[before].text});
        ++last;
      } else {
        words.erase(words.begin() + lone);
        --last;
      }
    }
  }
  const auto emphasis = [&](const OutputWord& word) { return copied(word) && word.text == "**"; };
  words.erase(std::remove_if(words.begin(), words.end(), emphasis), words.end());
}

}  // namespace gecor
