#include "decode/token_decoder.h"

#include <algorithm>
#include <cmath>

#include "text/vocabulary.h"

namespace gecor {

class TokenDecoder::Run final : public Decoder {
 public:
  Run(const TokenDecoder& model, Rows summary, const Memory* attended, Memory source, int beam,
      const float* given, Scratch& scratch)
      : model_(model),
        given_(given),
        scratch_(scratch),
        attended_(scratch.arena.take<Memory>(model.config_.attended)),
        source_(source),
        state_column_(model.embedding_.size() + model.config_.contexts()),
        rows_(scratch.arena.rows(beam, state_column_ + model.config_.state).first(1)),
        spare_(scratch.arena.rows(beam, rows_.width)) {
    for (int i = 0; i < model.config_.attended; ++i) {
      attended_[i] = attended[i];
      model.attention_[i].cache_keys(attended_[i], scratch);
    }
    model.output_.cache_keys(source_, scratch);
    model.embedding_.copy(kStart, rows_[0]);
    model.bridge_.apply(summary.data, summary.width, 1, states()[0], rows_.width, scratch.linear);
    model.kernels_.tanh(states()[0], model.config_.state);
  }

  void propose(Shortlist& shortlist) override {
    const Arena::Scope scope(scratch_.arena);
    for (int i = 0; i < model_.config_.attended; ++i) {
      const int column = model_.embedding_.size() + i * model_.config_.memory;
      model_.attention_[i].attend(attended_[i], states(), rows_, column, scratch_);
    }
    for (int i = 0; given_ && i < rows_.count; ++i) {
      std::copy_n(given_, model_.config_.given, states()[i] - model_.config_.given);
    }
    model_.gru_.step(rows_, states(), scratch_);  // Equation 6.
    const Rows probabilities = model_.output_.probabilities(rows_, source_, scratch_);
    for (int i = 0; i < rows_.count; ++i) {
      for (int rank = 0; rank < shortlist.width(); ++rank) {
        const int word = model_.kernels_.argmax(probabilities[i], probabilities.width);
        float& probability = probabilities[i][word];
        const float log_probability = std::log(probability);
        if (!(log_probability > shortlist.floor(i)) || word < kEnd) break;
        shortlist.offer({i, {word, 0}, log_probability, word == kEnd});
        probability = 0;
      }
    }
  }

  void advance(const std::vector<Proposal>& chosen) override {
    spare_.count = 0;
    for (const Proposal& proposal : chosen) {
      float* row = spare_[spare_.count++];
      const int word = proposal.action.first;
      model_.embedding_.copy(word < model_.config_.vocabulary ? word : kUnknown, row);
      std::copy_n(states()[proposal.hypothesis], model_.config_.state, row + state_column_);
    }
    std::swap(rows_, spare_);
  }

  Rows states() const { return {rows_.data + state_column_, rows_.count, rows_.width}; }

 private:
  const TokenDecoder& model_;
  const float* given_;
  Scratch& scratch_;
  Memory* attended_;
  Memory source_;
  int state_column_;
  Rows rows_, spare_;  // for each hypothesis: its last word's embedding, its contexts, its state
};

TokenDecoder::TokenDecoder(const Weights& weights, const std::string& name,
                           const Embedding& embedding, const TokenDecoderConfig& config)
    : kernels_(weights.kernels),
      embedding_(embedding),
      config_(config),
      bridge_(weights.linear(name + ".bridge", config.state, config.memory)),
      gru_(weights, name + ".gru", embedding.size() + config.contexts(), config.state),
      output_(
          weights, name + ".output", config.copy,
          {config.vocabulary, embedding.size(), config.contexts(), config.state, config.memory}) {
  for (int i = 0; i < config.attended; ++i) {
    attention_.emplace_back(weights, name + ".attention" + std::to_string(i), config.memory,
                            config.state);
  }
}

void TokenDecoder::search(Rows summary, const Memory* attended, Memory source,
                          const SearchOptions& options, BeamSearch& beam_search, Scratch& scratch,
                          const float* given) const {
  const Arena::Scope scope(scratch.arena);
  Run run(*this, summary, attended, source, options.beam, given, scratch);
  beam_search.run(run, options);
}

TokenDecoder::Output TokenDecoder::write(Rows summary, const Memory* attended, Memory source,
                                         int max_steps, Scratch& scratch) const {
  const Rows states = scratch.arena.rows(max_steps, config_.state);
  int* words = scratch.arena.take<int>(max_steps);
  const Arena::Scope scope(scratch.arena);
  Run run(*this, summary, attended, source, 1, nullptr, scratch);
  Shortlist shortlist;
  std::vector<Proposal> best;
  float log_probability = 0;
  for (int step = 0;; ++step) {
    shortlist.start(1, &log_probability, -INFINITY, INFINITY);
    run.propose(shortlist);
    best = shortlist.best();
    if (best.empty() || (step + 1 == max_steps && !best[0].finishes)) {
      best.assign(1, {0, {kEnd, 0}, -INFINITY, true});
    }
    std::copy_n(run.states()[0], config_.state, states[step]);
    words[step] = best[0].action.first;
    log_probability = best[0].log_probability;
    if (best[0].finishes) return {{states.first(step + 1), words, {}}, log_probability};
    run.advance(best);
  }
}

}  // namespace gecor
