// One search for every decoder. It knows actions only by their probabilities.
#pragma once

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

// A decoder starts with one live hypothesis.
class Decoder {
 public:
  // Appends next actions for each live hypothesis, among them its best `count`.
  virtual void propose(int count, std::vector<Proposal>& proposals) = 0;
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
    float log_probability;
  };

  std::vector<Node> nodes_;
  std::vector<int> live_, next_live_;
  std::vector<Proposal> proposals_, chosen_;
  std::vector<Hypothesis> finished_;
  std::vector<Action> actions_;
};

}  // namespace gecor
