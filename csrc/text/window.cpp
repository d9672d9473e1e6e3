#include "text/window.h"

#include <algorithm>

namespace gecor {
namespace {

// Of a very long turn, only this much is tokenised.
constexpr size_t kHeadBytes = 4096;
constexpr size_t kTailBytes = 512;

// Less of a line or of a turn than this says too little to be worth reading.
constexpr size_t kShortestPart = 7;

// A selective window reads a reply further back than this only after all the user's turns.
constexpr int kRecentReplies = 4;

bool line_break_between(const Token& left, const Token& right) {
  const char* end = right.text.data();
  return std::find(left.text.data() + left.text.size(), end, '\n') != end;
}

// Returns the number of tokens before the part that was passed over, if any.
size_t tokenize_ends(std::string_view text, std::vector<Token>& tokens) {
  tokens.clear();
  if (text.size() <= kHeadBytes + kTailBytes) {
    tokenize(text, text.size(), tokens);
    return tokens.size();
  }
  // Cut at spaces, so that no part of a word or a URL can be copied. Text without any is cut
  // anywhere, and loses the tokens next to the cut.
  constexpr size_t kMargin = 3;
  const std::string_view head = text.substr(0, kHeadBytes);
  const size_t head_cut = head.find_last_of(" \n");
  tokenize(head.substr(0, head_cut), kHeadBytes, tokens);
  if (head_cut == head.npos) tokens.resize(tokens.size() - std::min(tokens.size(), kMargin));
  const size_t count = tokens.size();
  const std::string_view tail = text.substr(text.size() - kTailBytes);
  if (const size_t cut = tail.find_first_of(" \n"); cut != tail.npos) {
    tokenize(tail.substr(cut), kTailBytes, tokens);
  }
  return count;
}

}  // namespace

void Window::keep(int turn, size_t first, size_t last) {
  for (size_t i = first; i < last; ++i) kept_.push_back({scanned_[i], turn, i == first, {}});
}

// A turn over its budget is read in part: the start of each line, where a list names its items,
// and the end, where a reply asks its question.
void Window::keep_line_starts(int turn, size_t head, size_t room) {
  const size_t total = scanned_.size();
  const size_t tail = total <= room ? 0 : total - room / 5;

  lines_.clear();
  for (size_t i = 0; i < total; ++i) {
    if (i == 0 || i == head || i == tail || line_break_between(scanned_[i - 1], scanned_[i])) {
      lines_.push_back({i, i});
    }
    ++lines_.back().last;
  }
  size_t left = room - (total - tail);
  const auto needed = [&](size_t share) {
    size_t sum = 0;
    for (Range line : lines_)
      sum += line.first < tail ? std::min(line.last - line.first, share) : 0;
    return sum;
  };
  size_t share = kShortestPart;
  while (share < left && needed(share + 1) <= left) ++share;

  for (Range line : lines_) {
    if (line.first < tail) {
      line.last = std::min(line.last, line.first + std::min(share, left));
      left -= line.last - line.first;
    }
    keep(turn, line.first, line.last);
  }
}

void Window::keep_excerpt(int turn, size_t head, size_t room) {
  breaks_.resize(scanned_.size());
  for (size_t i = 0; i < scanned_.size(); ++i) {
    breaks_[i] = i == 0 || i == head || line_break_between(scanned_[i - 1], scanned_[i]);
  }
  excerpt_.choose(scanned_, breaks_, room);
  for (size_t i = 0; i < scanned_.size(); ++i) {
    if (!excerpt_.chosen(i)) continue;
    kept_.push_back({scanned_[i], turn, breaks_[i] || !excerpt_.chosen(i - 1), excerpt_.layout(i)});
  }
}

// Returns the number of tokens read.
int Window::read_turn(int turn, int budget, bool selective) {
  const size_t head = tokenize_ends(request_->turns[turn].said(), scanned_);
  const size_t before = kept_.size();
  selective ? keep_excerpt(turn, head, budget) : keep_line_starts(turn, head, budget);
  read_[turn] = {before, kept_.size()};
  return static_cast<int>(kept_.size() - before);
}

bool Window::read(const Request& request, const WindowLimits& limits) {
  request_ = &request;
  const int turns = static_cast<int>(request.turns.size());
  kept_.clear();
  scanned_.clear();
  if (!tokenize(request.utterance, limits.utterance, scanned_)) return false;
  split_stutters(scanned_);
  if (static_cast<int>(scanned_.size()) > limits.utterance) return false;
  speech_.read(scanned_);
  if (limits.selective && turns > 0) excerpt_.look_for(scanned_);
  scanned_.push_back({request.utterance.substr(request.utterance.size()), 0, Shape::kSymbol});
  keep(turns, 0, scanned_.size());
  read_.assign(turns, {0, 0});
  read_.push_back({0, kept_.size()});

  int left = limits.history;
  const auto visit = [&](int turn) {
    const Turn& t = request.turns[turn];
    const int limit = t.role == Role::kUser ? limits.user_turn
                      : t.distance == 0     ? limits.last_reply
                                            : limits.older_reply;
    const bool done = read_[turn].last > 0;
    if (!done && left >= static_cast<int>(kShortestPart))
      left -= read_turn(turn, std::min(limit, left), limits.selective);
  };
  // In order of need: the user's latest turn, the latest turn, the opening, then back in time.
  for (int turn = turns - 1; turn >= 0; --turn) {
    if (request.turns[turn].role != Role::kUser) continue;
    visit(turn);
    break;
  }
  if (turns > 0) visit(turns - 1);
  for (int turn = 0; turn < turns; ++turn) {
    if (request.turns[turn].opening) visit(turn);
  }
  for (int turn = turns - 1; limits.selective && turn >= 0; --turn) {
    const Turn& t = request.turns[turn];
    if (t.role == Role::kUser || t.distance <= kRecentReplies) visit(turn);
  }
  for (int turn = turns - 1; turn >= 0; --turn) visit(turn);

  tokens_.clear();
  for (Range range : read_) {
    utterance_start_ = size();
    tokens_.insert(tokens_.end(), kept_.begin() + range.first, kept_.begin() + range.last);
  }
  return true;
}

}  // namespace gecor
