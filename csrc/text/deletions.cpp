#include "text/deletions.h"

#include <algorithm>

#include "text/lexicon.h"

namespace gecor {
namespace {

// In words.
constexpr int kLongestFalseStart = 7;
constexpr int kLongestLeadIn = 5;  // between a term and its repair: "no, I want to know"
constexpr int kRepairSlack = 4;    // by which a repair may outrun its reparandum

// In a turn this long, with a capital and a sentence's end, much that looks like a slip is grammar.
constexpr int kShortestProse = 20;

constexpr int kTermMarks = kEditingTerm | kAside;

// A deletion among the turn's words, which are its tokens less punctuation and fillers.
class Deletion {
 public:
  Deletion(const Window& window, const bool* kept, int first, int last)
      : tokens_(&window[window.utterance_start()]), speech_(window.speech()) {
    for (int i = 0; i < speech_.size(); ++i) {
      if (speech_.is(i, kPunctuation | kFiller)) continue;
      begin_ += i < first;
      end_ += i < last;
      words_[count_++] = static_cast<int16_t>(i);
    }
    words_[count_] = static_cast<int16_t>(speech_.size());
    // Of two copies of a word, a model may keep either. Speakers abandon the first.
    while (0 < begin_ && begin_ < end_ && kept[words_[begin_ - 1]] && same(begin_ - 1, end_ - 1)) {
      --begin_, --end_;
    }
    hesitant_ = speech_.count(kFiller) > 0;
    punctuated_ = speech_.count(kPause | kSentenceEnd) > 0;
    prose_ = speech_.size() >= kShortestProse && speech_.count(kSentenceEnd) > 0 &&
             std::any_of(tokens_, tokens_ + speech_.size(),
                         [](const Token& t) { return t.capitalised(); });
    // So it is in a turn that was typed: nobody says "=" or a brace.
    prose_ |= !hesitant_ && std::any_of(tokens_, tokens_ + speech_.size(), [](const Token& t) {
      return t.punctuation() && t.text.find_first_of("={}|") != t.text.npos;
    });
  }

  bool has_words() const { return begin_ < end_; }

  Risk risk(bool moved) const {
    if (is_echo()) return echo();
    // The reparandum lies between an opening aside and the editing term.
    int from = begin_, to = end_;
    while (from < to && is(from, kTermMarks) && !is(from, kNegation) && !stands_alone(from)) ++from;
    while (from < to && is(to - 1, kTermMarks)) --to;
    if (from == to) return aside();
    if (speech_.foreign()) return Risk::kNever;
    if (end_ == count_ && !moved) return Risk::kNever;  // Nothing repairs it.
    for (int at = from; at + 1 < to; ++at) {  // It reaches one sentence back, and no further.
      if (between(at, at + 1, kSentenceEnd) && !any(at, at + 2, kFirmTerm)) return Risk::kNever;
    }
    if (answers_itself(from)) return Risk::kNever;
    if (starts_again(from, to)) return Risk::kLikely;
    const bool term = any(std::max(from + 1, end_ - kLongestLeadIn - 1), end_, kEditingTerm);
    return term ? correction(from, to, moved) : false_start(from, to);
  }

 private:
  const Token& word(int at) const { return tokens_[words_[at]]; }
  int classes(int at) const { return at < count_ ? word_classes(word(at).key) : 0; }
  bool is(int at, int marks) const {
    return at >= 0 && at < count_ && speech_.is(words_[at], marks);
  }
  bool same(int a, int b) const { return a < count_ && b < count_ && word(a).key == word(b).key; }

  bool any(int from, int to, int marks) const {
    while (from < to && !is(from, marks)) ++from;
    return from < to;
  }

  // Among the tokens between two words.
  bool between(int left, int right, int marks) const {
    for (int i = left < 0 ? 0 : words_[left] + 1; i < words_[right]; ++i) {
      if (speech_.is(i, marks)) return true;
    }
    return false;
  }

  // "Make it" and "wait" may be what is taken back, as well as what takes it back.
  bool stands_alone(int at) const {
    return is(at, kEditingTerm) && !is(at, kFirmTerm) && at + 1 < end_ && !is(at + 1, kTermMarks);
  }

  bool is_cut_off(int part, int whole) const {
    if (whole >= count_ || is(part, kProtected)) return false;
    const std::string_view text = word(whole).text;
    const size_t size = word(part).text.size();
    return size < text.size() && word_key(text.substr(0, size)) == word(part).key;
  }

  // Whether it holds only attempts at the words after it, and editing terms.
  bool is_echo() const {
    int next = end_;
    bool echoed = false;
    for (int at = begin_; at < end_; ++at) {
      if (same(at, next) || same(at, end_)) {
        next = (same(at, next) ? next : end_) + 1;
      } else if (is_cut_off(at, next) || is_cut_off(at, end_)) {
        next = end_;
      } else if (is(at, kTermMarks) && (echoed || !is(at, kNegation))) {
        next = end_;
        continue;
      } else {
        return false;
      }
      echoed = true;
    }
    return echoed;
  }

  Risk echo() const {
    const bool term = any(begin_ + 1, end_, kEditingTerm);
    bool dictated = true;
    for (int at = begin_; at < end_; ++at) dictated &= is(at, kDictated | kTermMarks);
    // The "t" of "t- taxi" is no spelled letter.
    dictated &= any(begin_, end_, kDictated) && is(end_, kDictated);
    if ((dictated || any(begin_, end_, kQuoted | kCode)) && !term) return Risk::kNever;
    if (term || between(begin_, end_, kFiller)) return Risk::kSafe;
    if (between(begin_, end_, kSentenceEnd)) {
      return prose_ || end_ - begin_ > 3 ? Risk::kNever
             : hesitant_                 ? Risk::kLikely
                                         : Risk::kDoubtful;
    }
    const bool name = word(end_).shape == Shape::kTitle && is_content(word(end_));
    if (name && end_ - begin_ == 1 && !between(begin_, end_, kPause) && same(begin_, end_)) {
      return Risk::kNever;  // "Bora Bora"
    }
    if (!prose_) return Risk::kSafe;
    if (is_content(word(begin_))) return name || end_ - begin_ > 2 ? Risk::kNever : Risk::kDoubtful;
    return hesitant_ ? Risk::kLikely : Risk::kDoubtful;
  }

  // "Well", "you know" or an editing term, with nothing to take back.
  Risk aside() const {
    if (any(begin_, end_, kNegation)) return Risk::kNever;
    const bool filled = between(begin_ - 1, end_, kFiller);
    const bool set_off = (begin_ == 0 || between(begin_ - 1, begin_, kPause | kSentenceEnd)) &&
                         (end_ == count_ || between(end_ - 1, end_, kPause | kSentenceEnd));
    for (int at = begin_; at < end_; ++at) {
      if (!is(at, kAside) && !listed(word(at).key, "i mean")) {
        return filled ? Risk::kDoubtful : Risk::kNever;
      }
    }
    if (filled || (set_off && !prose_)) return Risk::kLikely;
    if (set_off) return begin_ == 0 && end_ == 1 ? Risk::kNever : Risk::kDoubtful;
    const bool hanging = !punctuated_ && begin_ > 0 && classes(begin_ - 1) & kOpensPhrase &&
                         word(begin_).key == ascii_key("well");
    return prose_ ? Risk::kNever : end_ - begin_ > 1 || hanging ? Risk::kLikely : Risk::kDoubtful;
  }

  bool same_kind(int a, int b) const {
    const auto name = [&](int at) {
      return word(at).capitalised() && is_content(word(at)) &&
             (!speech_.opens_sentence(words_[at]) || word(at).shape == Shape::kUpper);
    };
    const auto ordinal = [&](int at) {
      return listed(word(at).key, "first second third fourth fifth last");
    };
    return b < count_ && ((is(a, kNumeral) && is(b, kNumeral)) || (name(a) && name(b)) ||
                          (ordinal(a) && ordinal(b)) ||
                          classes(a) & classes(b) & (kCalendarWord | kQuestionWord));
  }

  // Whether the repair has a counterpart to each such word of the reparandum.
  bool repaired(int from, int to, int marks) const {
    return !any(from, to, marks) || any(end_, end_ + to - from + kRepairSlack, marks);
  }

  // Past the last term, "not" goes only if it denies what was taken back: "six, no, not six,
  // eight".
  bool negates_repair(int from) const {
    for (int at = end_ - 1; at > from && !is(at, kEditingTerm); --at) {
      if (!is(at, kNegation)) continue;
      bool denies = listed(word(at + 1).key, "that this those mean");
      for (int said = 0; said < at; ++said) denies |= same(said, at + 1);
      if (!denies && !repaired(at, at + 1, kNegation)) return true;
    }
    return false;
  }

  Risk correction(int from, int to, bool moved) const {
    if (negates_repair(from)) return Risk::kNever;
    bool firm = any(from + 1, end_, kFirmTerm), plain = false;
    for (int at = from + 1; at < end_; ++at) {
      const bool retracts = listed(word(at).key, "no nope sorry oops whoops wait");
      plain |= retracts;
      firm |= retracts && at + 2 < end_ && word(at + 1).key == ascii_key("not");  // "no, not that"
    }
    const bool filled = between(to - 1, end_, kFiller);
    const bool parallel = same(from, end_) || same_kind(from, end_) || same_kind(to - 1, end_) ||
                          (to - from > 1 && same(to - 1, end_ + to - from - 1));
    // These are grammar: "don't scratch that", "and I mean it", "instead of", "rather than".
    const bool runs_in = to < end_ && !between(to - 1, to, kPause | kSentenceEnd | kFiller);
    if (runs_in && !is(to, kNegation) &&
        (is(to - 1, kNegation) || word(to - 1).key == ascii_key("and"))) {
      return Risk::kNever;
    }
    for (int at = from; at < end_; ++at) {
      if (listed(word(at).key, "instead rather") && listed(word(at + 1).key, "of than") &&
          !is(at - 1, kEditingTerm))
        return Risk::kNever;
    }
    bool adverbs = prose_ && !between(end_ - 1, end_, kPause) &&
                   !(same(from, end_) && same(from + 1, end_ + 1));
    for (int at = from; at < end_; ++at) {
      adverbs &= !is(at, kEditingTerm) || listed(word(at).key, "actually instead rather");
    }
    if (adverbs) return Risk::kNever;
    if (!firm) {
      const bool sentence = between(from, end_, kSentenceEnd);
      if (sentence || moved || any(from, to, kQuoted | kCode) || !repaired(from, to, kNumeral) ||
          !repaired(from, to, kNegation)) {
        return Risk::kNever;
      }
    }
    // "Take two tablets, no alcohol": a "no" that runs into a noun denies it.
    const bool denies = is(end_ - 1, kNegation) && !is(end_ - 2, kEditingTerm) &&
                        !listed(word(end_ - 2).key, "oh or") &&
                        !speech_.is(words_[end_ - 1] + 1, kPause | kSentenceEnd);
    if (denies && !parallel && !(classes(end_) & kOpensPhrase)) return Risk::kNever;
    // What is left must not read "the that's".
    if (from > 0 && listed(word(from - 1).key, "the a an") && classes(end_) & kOpensPhrase &&
        !moved) {
      return Risk::kNever;
    }
    if (prose_ && firm) return parallel ? Risk::kLikely : Risk::kUnsure;
    if (firm || filled) return parallel ? Risk::kSafe : Risk::kLikely;
    if (parallel)
      return prose_ && !(same(from, end_) && same(from + 1, end_ + 1)) && !same_kind(to - 1, end_)
                 ? Risk::kDoubtful
                 : Risk::kLikely;
    if (plain)
      return !prose_                        ? Risk::kLikely
             : classes(end_) & kOpensPhrase ? Risk::kUnsure
                                            : Risk::kDoubtful;
    const bool verb = is(end_ - 2, kOpensTerm);  // "Will the cat scratch that sofa?"
    if (hesitant_ || !punctuated_) return Risk::kUnsure;
    return prose_ || verb || word(end_ - 1).key == ascii_key("actually") ? Risk::kNever
                                                                         : Risk::kDoubtful;
  }

  // Whether all that it says is said again straight after, as in "a mug, a new mug".
  bool is_restated(int from, int to, int length) const {
    const int reach = std::min(end_ + length + kRepairSlack, count_);
    for (int at = from; at < to; ++at) {
      bool found = !is_content(word(at)) && !is(at, kProtected);
      for (int next = end_; next < reach && !found; ++next) {
        found = same(at, next) || (is_cut_off(at, next) && same(from, end_));
      }
      if (!found) return false;
    }
    return !between(end_, std::min(end_ + to - from, count_ - 1), kSentenceEnd);
  }

  // "Do I owe 40? No, I owe 50": a statement after the "no" answers the question.
  bool answers_itself(int from) const {
    for (int at = from + 1; at < end_; ++at) {
      if (listed(word(at).key, "no nope") && tokens_[words_[at - 1] + 1].text == "?" &&
          listed(word(at + 1).key, "i we you he she it they that there") &&
          !is(at + 1, kEditingTerm)) {
        return true;
      }
    }
    return false;
  }

  // A stumble, and then the same opening: all that goes is said again, or was corrected already.
  bool starts_again(int from, int to) const {
    const bool stumbles =
        to < end_ && (between(to - 1, end_, kFiller) || any(to, end_, kEditingTerm));
    if (prose_ || !stumbles || !same(from, end_) || !same(from + 1, end_ + 1) || to - from < 3)
      return false;
    int corrected = to;
    while (corrected > from && !is(corrected - 1, kEditingTerm)) --corrected;
    return !any(from, to, kQuoted | kCode) && corrected < to &&
           is_restated(corrected, to, to - from);
  }

  // With no editing term, only words that break off or are said again can have been given up.
  Risk false_start(int from, int to) const {
    if (to - from > kLongestFalseStart || between(from, end_, kSentenceEnd) ||
        any(from, to, kQuoted | kCode) || !repaired(from, to, kNegation)) {
      return Risk::kNever;
    }
    const bool retraced = same(from, end_) || classes(from) & classes(end_) & kQuestionWord;
    const bool aside = to < end_ && (!punctuated_ || between(end_ - 1, end_, kPause));
    const bool filled = aside || between(to - 1, end_, kFiller);
    const bool paused = between(to - 1, end_, kPause);
    if (any(from, to, kNumeral)) {
      // "In 2011, uh, 2009" is a slip, but "five, uh, six" may be part of a code.
      const bool digit =
          is(from, kDictated) && (word(from).shape != Shape::kNumber || word(from).text.size() < 4);
      const bool in_string = digit || is(from - 1, kDictated) || is(end_ + 1, kDictated);
      if (!filled || in_string || !repaired(from, to, kNumeral)) return Risk::kNever;
      return retraced ? Risk::kLikely : same_kind(from, end_) ? Risk::kUnsure : Risk::kNever;
    }
    const Token& last = word(to - 1);
    if (is_content(last) && is_restated(from, to, to - from) && !prose_) return Risk::kLikely;
    const bool closes = listed(last.key, "it them me us him her there here this that out up too");
    const bool hanging = !is_content(last) && (!closes || to - from <= 2);
    const Token& mark = tokens_[words_[to - 1] + 1];
    const bool broken = (hesitant_ || !prose_) && mark.text == "-" &&
                        last.text.end() == mark.text.begin() &&
                        tokens_[words_[to - 1] + 2].text != ")";
    if (broken) return Risk::kLikely;
    if (prose_ && filled) return retraced && !is_content(last) ? Risk::kUnsure : Risk::kNever;
    if (filled && retraced) return Risk::kLikely;
    // "I need to, uh, call Sam" is one sentence.
    if (!retraced && !(filled && is_content(last)) && is_content(word(end_))) {
      return Risk::kNever;
    }
    if (filled) return hanging || same_kind(from, end_) ? Risk::kUnsure : Risk::kDoubtful;
    if (prose_) return hanging && retraced && paused ? Risk::kDoubtful : Risk::kNever;
    if (!hanging) {
      const bool dashed = paused && mark.text != ",";
      return hesitant_ || (retraced && dashed) ? Risk::kDoubtful : Risk::kNever;
    }
    if (paused || (retraced && !is_content(word(from)))) return Risk::kLikely;
    return punctuated_ && !retraced ? Risk::kDoubtful : Risk::kUnsure;
  }

  const WindowToken* tokens_;
  const Speech& speech_;
  int16_t words_[kMaxWindow];
  int count_ = 0, begin_ = 0, end_ = 0;
  bool hesitant_, punctuated_, prose_;
};

}  // namespace

Risk deletion_risk(const Window& window, const bool* kept, int first, int last, bool moved) {
  const Speech& speech = window.speech();
  if (speech.is(first, kQuoted) || speech.is(last, kQuoted)) return Risk::kNever;
  if (const Deletion deletion(window, kept, first, last); deletion.has_words()) {
    return deletion.risk(moved);
  }
  Risk risk = moved ? Risk::kSafe : Risk::kNever;  // for punctuation alone
  for (int i = first; i < last; ++i) {
    if (!speech.is(i, kFiller)) continue;
    if (!speech.is(i, kSureFiller)) return Risk::kLikely;
    risk = Risk::kSafe;
  }
  return risk;
}

}  // namespace gecor
