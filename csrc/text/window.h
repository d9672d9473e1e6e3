// The tokens that a model reads: parts of the history, the whole utterance, and an end marker.
#pragma once

#include <string_view>
#include <vector>

#include "text/excerpt.h"
#include "text/history.h"
#include "text/speech.h"
#include "text/tokenizer.h"

namespace gecor {

constexpr int kMaxWindow = 512;

// In tokens, but for `turns`.
struct WindowLimits {
  int utterance;
  int history;  // all turns together
  int turns;
  int user_turn;
  int last_reply;
  int older_reply;
  int selective;  // 1 reads a long turn by Excerpt, and users' turns before replies; 0 by its lines
};

struct WindowToken : Token {
  int turn;         // in Request::turns; their number means the utterance
  bool opens_line;  // or follows a part that was left out; no span of history runs across this
  Layout layout;
};

class Window {
 public:
  // Returns false if the utterance is too long. The request must outlive the window's use.
  bool read(const Request& request, const WindowLimits& limits);

  const Request& request() const { return *request_; }
  // Of the utterance, whose tokens it counts from 0.
  const Speech& speech() const { return speech_; }
  const WindowToken& operator[](int position) const { return tokens_[position]; }
  int size() const { return static_cast<int>(tokens_.size()); }
  int utterance_start() const { return utterance_start_; }
  int end_marker() const { return size() - 1; }

  // Whether a span that holds `position` may also hold the next.
  bool continues(int position) const {
    return position >= utterance_start_ ? position < end_marker()
                                        : !tokens_[position + 1].opens_line;
  }

 private:
  int read_turn(int turn, int budget, bool selective);
  void keep_line_starts(int turn, size_t head, size_t room);
  void keep_excerpt(int turn, size_t head, size_t room);
  void keep(int turn, size_t first, size_t last);

  const Request* request_ = nullptr;
  std::vector<WindowToken> tokens_;
  int utterance_start_ = 0;
  Speech speech_;

  struct Range {
    size_t first, last;
  };
  std::vector<Token> scanned_;
  Excerpt excerpt_;
  std::vector<uint8_t> breaks_;  // for each of scanned_
  std::vector<Range> lines_;     // in scanned_
  std::vector<Range> read_;      // for each turn, in kept_
  std::vector<WindowToken> kept_;
};

}  // namespace gecor
