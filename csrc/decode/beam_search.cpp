#include "decode/beam_search.h"

#include <algorithm>
#include <cmath>

namespace gecor {
namespace {

// A hypothesis this far behind (in nats) adds under 2% to the best one, should their texts agree.
constexpr float kHopeless = 4;

}  // namespace

const std::vector<Hypothesis>& BeamSearch::run(Decoder& decoder, const SearchOptions& options) {
  const auto normalised = [&](float log_probability, int length) {
    return log_probability / std::pow(static_cast<float>(length), options.length_penalty);
  };
  nodes_.assign(1, {-1, {}, 0});
  live_.assign(1, 0);
  finished_.clear();
  float best = -INFINITY;

  for (int step = 1; step <= options.max_steps; ++step) {
    const int width = options.beam - static_cast<int>(finished_.size());
    proposals_.clear();
    decoder.propose(width, proposals_);
    for (Proposal& p : proposals_) p.log_probability += nodes_[live_[p.hypothesis]].log_probability;
    const auto impossible = [](const Proposal& p) { return !std::isfinite(p.log_probability); };
    proposals_.erase(std::remove_if(proposals_.begin(), proposals_.end(), impossible),
                     proposals_.end());
    const auto last = proposals_.begin() + std::min<size_t>(width, proposals_.size());
    std::partial_sort(proposals_.begin(), last, proposals_.end(), [](const auto& a, const auto& b) {
      return a.log_probability > b.log_probability;
    });

    chosen_.clear();
    next_live_.clear();
    for (auto p = proposals_.begin(); p != last; ++p) {
      const float hope = normalised(p->log_probability + kHopeless, options.max_steps);
      if (options.best_only && hope < best) break;
      const int node = static_cast<int>(nodes_.size());
      nodes_.push_back({live_[p->hypothesis], p->action, p->log_probability});
      if (p->finishes) {
        finished_.push_back({p->log_probability, normalised(p->log_probability, step), node});
        best = std::max(best, finished_.back().score);
      } else {
        chosen_.push_back(*p);
        next_live_.push_back(node);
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
