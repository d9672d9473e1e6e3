// Text in, text out.
#pragma once

#include <string>
#include <vector>

#include "resolve/model.h"
#include "resolve/terms.h"
#include "text/guard.h"
#include "text/pieces.h"

namespace gecor {

constexpr size_t kMaxUtteranceBytes = size_t{1} << 20;
constexpr int kMaxAlternatives = 20;

enum class Skipped { kNo, kLowConfidence, kTooLong };

struct Alternative {
  std::string text;
  float confidence;
};

struct Result : Rewrite {
  float confidence = 0;
  Skipped skipped = Skipped::kNo;
  std::vector<Alternative> alternatives;  // the best answers other than `text`
  std::vector<Term> terms;
};

// Both throw InputError.
void check_options(const Options& options);
void check_utterance(size_t bytes);

// One thread's memory, for use with any model. It grows to fit, and then allocates no more.
class Workspace {
 public:
  void resolve(const Model& model, const Request& request, const Options& options, Result& result);

  // The network's search of a turn in one piece, or null if the utterance is too long for that.
  BeamSearch* search(const Model& model, const Request& request, const Options& options);
  // After a search by a network that scores needs: one for each token of the window.
  std::vector<float> needs() const { return {needs_, needs_ + window_.size()}; }

 private:
  struct Answer : Rewrite {
    double probability;
    double support, coverage;  // Their product ranks it.
    bool adds;                 // words from outside the utterance
    const Hypothesis* hypothesis;
  };

  void search_window(const Model& model, const Options& options);
  bool spell(const Model& model, const Options& options, const Hypothesis* hypothesis);
  void gather_answers(const Model& model, const Options& options);
  void rank_answers(const Model& model);
  void resolve_window(const Model& model, const Options& options, Result& result);
  void resolve_pieces(const Model& model, const Options& options, Result& result);

  Request request_;  // what is being read: the turn or a piece, with or without its history
  Window window_;
  Scratch scratch_;
  BeamSearch beam_search_;
  Guard guard_;
  Renderer renderer_;
  Query query_;
  Pieces pieces_;
  Result piece_;
  float needs_[kMaxWindow];
  std::vector<OutputWord> words_;
  std::vector<Answer> answers_;
  std::vector<size_t> ranking_;
};

}  // namespace gecor
