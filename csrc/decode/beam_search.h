// One search for every decoder. It knows actions only by their probabilities.
#pragma once

#include <cstddef>
#include <vector>

namespace gecor {

// Its meaning belongs to the decoder.
struct Action {
  int first = 0, second = 0;
};

struct Proposal {
  int hypothesis;  // its place among the live ones
  Action action;
  float log_probability;
  bool finishes;
};

// The best next actions of one step, among those offered so far.
class Shortlist {
 public:
  // It will keep `width` at most, for live hypotheses of these log-probabilities. With a `margin`
  // that is finite, it drops whatever falls so far behind one that finishes.
  void start(int width, const float* live, float floor, float margin);

  int width() const { return static_cast<int>(width_); }

  // The log-probability that an action of this hypothesis must exceed, to be kept.
  float floor(int hypothesis) const { return floor_ - live_[hypothesis]; }

  // Takes the action's own log-probability.
  void offer(Proposal proposal);

  // Best first, with the log-probabilities of the whole hypotheses.
  const std::vector<Proposal>& best() const { return best_; }

 private:
  size_t width_ = 0;
  const float* live_ = nullptr;
  float floor_ = 0, margin_ = 0;
  std::vector<Proposal> best_;
};

// A decoder starts with one live hypothesis.
class Decoder {
 public:
  // Offers each live hypothesis's next actions, at least those that are over their floor.
  virtual void propose(Shortlist& shortlist) = 0;
  // These become the live hypotheses, in order.
  virtual void advance(const std::vector<Proposal>& chosen) = 0;

 protected:
  ~Decoder() = default;
};

struct SearchOptions {
  int beam;
  int max_steps;
  float length_penalty;  // a score is the log-probability over the length to this power
  bool best_only;        // give up hypotheses that can no longer come near the best
};

struct Hypothesis {
  float log_probability, score;
  int node;
};

class BeamSearch {
 public:
  // The hypotheses that finished, best first. Each one that finishes narrows the beam by one.
  const std::vector<Hypothesis>& run(Decoder& decoder, const SearchOptions& options);

  const std::vector<Hypothesis>& finished() const { return finished_; }
  // Valid until the next call.
  const std::vector<Action>& actions(const Hypothesis& hypothesis);

 private:
  struct Node {
    int parent;
    Action action;
  };

  std::vector<Node> nodes_;
  std::vector<int> live_, next_live_;
  std::vector<float> live_scores_;
  Shortlist shortlist_;
  std::vector<Proposal> chosen_;
  std::vector<Hypothesis> finished_;
  std::vector<Action> actions_;
};

}  // namespace gecor
