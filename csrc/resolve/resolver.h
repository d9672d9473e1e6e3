// Text in, text out.
#pragma once

#include <string>
#include <vector>

#include "resolve/model.h"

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
};

// Both throw InputError.
void check_options(const Options& options);
void check_utterance(size_t bytes);

// One thread's memory, for use with any model. It grows to fit, and then allocates no more.
class Workspace {
 public:
  void resolve(const Model& model, const Request& request, const Options& options, Result& result);

  // The search behind `resolve`, or null if the utterance is too long.
  BeamSearch* search(const Model& model, const Request& request, const Options& options);

 private:
  struct Answer : Rewrite {
    double probability;
  };

  size_t gather_answers(const Model& model);

  Window window_;
  Scratch scratch_;
  BeamSearch beam_search_;
  Renderer renderer_;
  std::vector<OutputWord> words_;
  std::vector<Answer> answers_;
  std::vector<size_t> ranking_;
};

}  // namespace gecor
