#include "decode/beam_search.h"

#include <algorithm>
#include <cmath>

namespace gecor {
namespace {

// A hypothesis this far behind (in nats) adds under 2% to the best one, should their texts agree.
constexpr float kHopeless = 4;

}  // namespace

void Shortlist::start(int width, const float* live, float floor, float margin) {
  width_ = width, live_ = live, floor_ = floor, margin_ = margin;
  best_.clear();
}

void Shortlist::offer(Proposal proposal) {
  const float total = proposal.log_probability += live_[proposal.hypothesis];
  if (!(total > floor_) || !std::isfinite(total)) return;
  const auto worse = [=](const Proposal& other) { return other.log_probability < total; };
  if (best_.size() == width_) best_.pop_back();
  best_.insert(std::find_if(best_.begin(), best_.end(), worse), proposal);
  if (proposal.finishes) floor_ = std::max(floor_, total - margin_);
  while (best_.back().log_probability < floor_) best_.pop_back();
  if (best_.size() == width_) floor_ = best_.back().log_probability;
}

const std::vector<Hypothesis>& BeamSearch::run(Decoder& decoder, const SearchOptions& options) {
  const auto weight = [&](int length) {
    return std::pow(static_cast<float>(length), options.length_penalty);
  };
  const float margin = options.best_only ? kHopeless : INFINITY;
  nodes_.assign(1, {-1, {}});
  live_.assign(1, 0);
  live_scores_.assign(1, 0);
  finished_.clear();
  float best = -INFINITY;
  // A score is highest for the longest answer.
  const auto hopeless = [&] { return best * weight(options.max_steps) - margin; };

  for (int step = 1; step <= options.max_steps; ++step) {
    shortlist_.start(options.beam - static_cast<int>(finished_.size()), live_scores_.data(),
                     hopeless(), options.length_penalty == 0 ? margin : INFINITY);
    decoder.propose(shortlist_);

    chosen_.clear();
    next_live_.clear();
    live_scores_.clear();
    for (const Proposal& p : shortlist_.best()) {
      if (p.log_probability < hopeless()) break;
      const int node = static_cast<int>(nodes_.size());
      nodes_.push_back({live_[p.hypothesis], p.action});
      if (p.finishes) {
        finished_.push_back({p.log_probability, p.log_probability / weight(step), node});
        best = std::max(best, finished_.back().score);
      } else {
        chosen_.push_back(p);
        next_live_.push_back(node);
        live_scores_.push_back(p.log_probability);
      }
    }
    if (chosen_.empty()) break;
    live_.swap(next_live_);
    decoder.advance(chosen_);
  }
  std::sort(finished_.begin(), finished_.end(), [](const Hypothesis& a, const Hypothesis& b) {
    return a.score != b.score ? a.score > b.score : a.node < b.node;
  });
  return finished_;
}

const std::vector<Action>& BeamSearch::actions(const Hypothesis& hypothesis) {
  actions_.clear();
  for (int node = hypothesis.node; node > 0; node = nodes_[node].parent) {
    actions_.push_back(nodes_[node].action);
  }
  std::reverse(actions_.begin(), actions_.end());
  return actions_;
}

}  // namespace gecor
