#include "text/edits.h"

#include <algorithm>

#include "text/lexicon.h"
#include "text/unicode.h"

namespace gecor {
namespace {

bool one_of(std::string_view text, std::string_view marks) {
  return text.find_first_not_of(marks) == text.npos;
}

bool ends_sentence(std::string_view text) { return one_of(text, ".?!"); }

size_t start_in(std::string_view text, const Token& token) {
  return token.text.data() - text.data();
}

size_t end_in(std::string_view text, const Token& token) {
  return start_in(text, token) + token.text.size();
}

// The space between a token and the one before it in the same line.
std::string_view space_before(const Window& window, int position) {
  if (window[position].opens_line) return " ";
  const std::string_view previous = window[position - 1].text;
  const char* start = previous.data() + previous.size();
  return {start, static_cast<size_t>(window[position].text.data() - start)};
}

bool opens_sentence(const Window& window, int position) {
  return window[position].opens_line || ends_sentence(window[position - 1].text);
}

// Whether the conversation gives a word its capital inside a sentence too. "The" counts only with
// the word after it, as in "The Hague".
bool is_name(const Window& window, int position) {
  const WindowToken& word = window[position];
  for (int i = 1; i < window.end_marker(); ++i) {
    if (window[i].text == word.text && !window[i].opens_line && !window[i - 1].punctuation() &&
        (is_content(word) || window[i + 1].key == window[position + 1].key)) {
      return true;
    }
  }
  return false;
}

}  // namespace

// Whether a word comes straight after the one before it in its source too.
bool Renderer::follows(size_t index) const {
  const int previous = index == 0 ? OutputWord::kGenerated : placed_[index - 1].position;
  return previous != OutputWord::kGenerated && placed_[index].position == previous + 1 &&
         window_->continues(previous);
}

// Takes the words, less the commas that an edit has stranded.
void Renderer::place(const std::vector<OutputWord>& words) {
  placed_.clear();
  for (const OutputWord& word : words) {
    Shape shape = Shape::kLower;
    if (word.position != OutputWord::kGenerated) {
      shape = (*window_)[word.position].shape;
    } else {
      generated_.clear();
      tokenize(word.text, 1, generated_);
      if (generated_.empty()) continue;
      shape = generated_[0].shape;
    }
    placed_.push_back({word, shape});
    const size_t last = placed_.size() - 1;
    if (follows(last) || (last == 0 && word.position == window_->utterance_start())) continue;
    if (word.text == "," && (last == 0 || one_of(placed_[last - 1].text, ",?!"))) {
      placed_.pop_back();
    } else if (last > 0 && placed_[last - 1].text == "," && ends_sentence(word.text)) {
      placed_.erase(placed_.end() - 2);
    }
  }
  if (!placed_.empty() && placed_.back().text == "," &&
      placed_.back().position != window_->end_marker() - 1) {
    placed_.pop_back();
  }
}

// The longest chain of the utterance's words that is in order stays; any others have moved.
void Renderer::choose_kept() {
  int best = -1;
  for (int i = 0; i < static_cast<int>(placed_.size()); ++i) {
    Placed& word = placed_[i];
    if (word.position < window_->utterance_start()) continue;
    word.run = 1;
    for (int j = 0; j < i; ++j) {
      if (placed_[j].run >= word.run && placed_[j].position < word.position) {
        word.run = placed_[j].run + 1;
        word.previous = j;
      }
    }
    if (best < 0 || word.run > placed_[best].run) best = i;
  }
  for (; best >= 0; best = placed_[best].previous) placed_[best].kept = true;
}

// Punctuation clings to the side that it clung to in its source.
std::string_view Renderer::gap_before(size_t index) const {
  const Placed &left = placed_[index - 1], &right = placed_[index];
  const Window& window = *window_;
  if (follows(index)) return space_before(window, right.position);
  if (right.kept && space_before(window, right.position).find('\n') != std::string_view::npos) {
    return space_before(window, right.position);
  }
  if (left.shape == Shape::kUnspaced || right.shape == Shape::kUnspaced) {
    // A word of another script keeps the space that the user typed beside it.
    const Placed& other = left.shape == Shape::kUnspaced ? right : left;
    const int after_gap = other.position + (&other == &left);
    const bool spaced = other.kept && other.shape != Shape::kUnspaced &&
                        after_gap < window.end_marker() && !space_before(window, after_gap).empty();
    return spaced ? " " : "";
  }
  if (right.shape == Shape::kSymbol || right.shape == Shape::kClitic) {
    if (right.position == OutputWord::kGenerated) return "";
    if (space_before(window, right.position).empty()) return "";
  }
  const bool opener = left.shape == Shape::kSymbol && left.position != OutputWord::kGenerated &&
                      window.continues(left.position) && left.position + 1 < window.end_marker() &&
                      !window[left.position + 1].punctuation() &&
                      space_before(window, left.position + 1).empty();
  return opener ? "" : " ";
}

// A word's first letter, in the case that its new place calls for.
char32_t Renderer::initial(size_t index, char32_t as_written,
                           const Vocabulary& common_words) const {
  const Window& window = *window_;
  const Placed& word = placed_[index];
  if (follows(index)) return as_written;
  if (index == 0 || ends_sentence(placed_[index - 1].text)) {
    const int replaced = index == 0 ? window.utterance_start() : placed_[index - 1].position + 1;
    const bool capital = replaced >= window.utterance_start() && window[replaced].capitalised();
    return capital && word.shape == Shape::kLower ? to_upper(as_written) : as_written;
  }
  if (word.shape != Shape::kTitle || word.position == OutputWord::kGenerated) return as_written;
  if (!opens_sentence(window, word.position) || is_name(window, word.position)) return as_written;
  const WindowToken& token = window[word.position];
  const bool opens_name =
      index + 1 < placed_.size() && follows(index + 1) && window[word.position + 1].capitalised();
  const bool leads_in = listed(token.key, "the on in at") && !token.layout.stressed;
  const bool common = (leads_in || !opens_name) && common_words.contains(token.key);
  return common ? to_lower(as_written) : as_written;
}

void Renderer::write_text(const Vocabulary& common_words, std::string& text) {
  const Window& window = *window_;
  const std::string_view utterance = window.request().utterance;
  text = utterance.substr(0, start_in(utterance, window[window.utterance_start()]));
  for (size_t i = 0; i < placed_.size(); ++i) {
    Placed& word = placed_[i];
    if (i > 0) text += gap_before(i);
    word.start = text.size();
    const Char first = char_at(word.text, 0);
    if (const char32_t code = initial(i, first.code, common_words); code != first.code) {
      append_utf8(code, text);
      text += word.text.substr(first.bytes);
      word.kept = false;
    } else {
      text += word.text;
    }
    word.end = text.size();
  }
  text += utterance.substr(end_in(utterance, window[window.end_marker() - 1]));
}

// Describes a region between kept words, which holds the words from `first` to `last`.
void Renderer::add_edits(Edit region, size_t first, size_t last, Rewrite& rewrite) const {
  const Window& window = *window_;
  const Request& request = window.request();
  const std::string_view before = request.utterance, after = rewrite.text;
  if (before.substr(region.start, region.end - region.start) ==
      after.substr(region.text_start, region.text_end - region.text_start)) {
    return;
  }
  const auto same_space = [&](size_t in_before, size_t in_after) {
    return region.start < region.end && region.text_start < region.text_end &&
           before[in_before] == after[in_after] && one_of(before.substr(in_before, 1), " \t\r\n");
  };
  while (same_space(region.start, region.text_start)) ++region.start, ++region.text_start;
  while (same_space(region.end - 1, region.text_end - 1)) --region.end, --region.text_end;

  if (first == last) rewrite.edits.push_back(region);
  for (size_t piece = first, next; piece < last; piece = next) {
    for (next = piece + 1; next < last && follows(next);) ++next;
    Edit edit = region;
    if (next < last) edit.text_end = placed_[next - 1].end;
    if (placed_[piece].position != OutputWord::kGenerated) {
      const WindowToken& token = window[placed_[piece].position];
      const bool own = placed_[piece].position >= window.utterance_start();
      const std::string_view text = own ? before : request.turns[token.turn].text;
      edit.source = Source{own ? request.history_size : request.turns[token.turn].index,
                           start_in(text, token), end_in(text, window[placed_[next - 1].position])};
    }
    rewrite.edits.push_back(edit);
    region.start = region.end;
    region.text_start = edit.text_end;
  }
}

void Renderer::render(const Window& window, const std::vector<OutputWord>& words,
                      const Vocabulary& common_words, Rewrite& rewrite) {
  window_ = &window;
  const std::string_view utterance = window.request().utterance;
  rewrite.edits.clear();
  place(words);
  const auto symbol = [](const Placed& word) { return word.shape == Shape::kSymbol; };
  if (window.utterance_start() == window.end_marker() ||
      std::all_of(placed_.begin(), placed_.end(), symbol)) {
    rewrite.text = utterance;
    return;
  }
  choose_kept();
  write_text(common_words, rewrite.text);
  if (rewrite.text == utterance) return;

  size_t start = 0, text_start = 0, first = 0;
  for (size_t i = 0; i < placed_.size(); ++i) {
    if (!placed_[i].kept) continue;
    const Token& token = window[placed_[i].position];
    add_edits({start, start_in(utterance, token), text_start, placed_[i].start, {}}, first, i,
              rewrite);
    start = end_in(utterance, token);
    text_start = placed_[i].end;
    first = i + 1;
  }
  add_edits({start, utterance.size(), text_start, rewrite.text.size(), {}}, first, placed_.size(),
            rewrite);
}

}  // namespace gecor
