#include "resolve/resolver.h"

#include <algorithm>
#include <cmath>

#include "errors.h"

namespace gecor {
namespace {

// More than any utterance and window hold. A decoder that repeats a long word can go far past it.
constexpr size_t kMaxAnswerBytes = 4 * kMaxUtteranceBytes;

bool too_large(const std::vector<OutputWord>& words) {
  size_t bytes = 0;
  for (const OutputWord& word : words) {
    if ((bytes += word.text.size()) > kMaxAnswerBytes) return true;
  }
  return false;
}

float calibrated(const Calibration& calibration, double probability) {
  const double p = std::clamp(probability, 1e-6, 1 - 1e-6);
  const double log_odds = calibration.slope * std::log(p / (1 - p)) + calibration.intercept;
  return static_cast<float>(1 / (1 + std::exp(-log_odds)));
}

}  // namespace

void check_options(const Options& options) {
  if (options.beam < 1 || options.beam > kMaxBeam) {
    throw InputError("beam must be from 1 to " + std::to_string(kMaxBeam));
  }
  if (options.alternatives < 0 || options.alternatives > kMaxAlternatives) {
    throw InputError("alternatives must be from 0 to " + std::to_string(kMaxAlternatives));
  }
  if (!(options.min_confidence >= 0 && options.min_confidence <= 1)) {
    throw InputError("min_confidence must be from 0 to 1");
  }
}

void check_utterance(size_t bytes) {
  if (bytes > kMaxUtteranceBytes) throw InputError("the utterance is over the limit of 1 MiB");
}

BeamSearch* Workspace::search(const Model& model, const Request& request, const Options& options) {
  check_options(options);
  check_utterance(request.utterance.size());
  if (!window_.read(request, model.limits)) return nullptr;
  // Several hypotheses may spell one text, so alternatives need room to spare.
  const int beam = std::max(options.beam, 2 * options.alternatives + 1);
  model.network->search(window_,
                        {beam, model.max_steps, model.length_penalty, options.alternatives == 0},
                        beam_search_, scratch_);
  return &beam_search_;
}

// Renders the hypotheses, sums those with the same text, and ranks them. Returns their number.
size_t Workspace::gather_answers(const Model& model) {
  size_t count = 0;
  ranking_.clear();
  for (const Hypothesis& hypothesis : beam_search_.finished()) {
    if (count == answers_.size()) answers_.emplace_back();
    Answer& answer = answers_[count];
    words_.clear();
    model.network->spell(window_, beam_search_.actions(hypothesis), words_, scratch_);
    if (too_large(words_)) continue;
    renderer_.render(window_, words_, model.common_words, answer);
    answer.probability = 0;
    Answer& first = *std::find_if(answers_.begin(), answers_.end(),
                                  [&](const Answer& other) { return other.text == answer.text; });
    first.probability += std::exp(static_cast<double>(hypothesis.log_probability));
    if (&first == &answer) ranking_.push_back(count++);
  }
  // With a length penalty, the search's own order stands.
  if (model.length_penalty == 0) {
    std::sort(ranking_.begin(), ranking_.end(), [&](size_t a, size_t b) {
      return std::pair(answers_[a].probability, b) > std::pair(answers_[b].probability, a);
    });
  }
  return count;
}

void Workspace::resolve(const Model& model, const Request& request, const Options& options,
                        Result& result) {
  const bool fits = search(model, request, options) != nullptr;
  result.text = request.utterance;
  result.edits.clear();
  result.alternatives.clear();
  result.confidence = 0;
  result.skipped = fits ? Skipped::kLowConfidence : Skipped::kTooLong;
  if (!fits) return;
  if (window_.utterance_start() == window_.end_marker()) {  // Nothing was said.
    result.confidence = 1;
    result.skipped = Skipped::kNo;
    return;
  }
  if (gather_answers(model) == 0) return;

  const auto confidence = [&](const Answer& answer) {
    return calibrated(answer.edits.empty() ? model.when_unchanged : model.when_changed,
                      answer.probability);
  };
  const Answer& best = answers_[ranking_[0]];
  result.confidence = confidence(best);
  if (result.confidence >= options.min_confidence) {
    static_cast<Rewrite&>(result) = best;
    result.skipped = Skipped::kNo;
  }
  // Only the best answer was calibrated. The others share what it leaves, in order.
  float ceiling = result.confidence, left = 1;
  for (size_t index : ranking_) {
    if (result.alternatives.size() == static_cast<size_t>(options.alternatives)) break;
    ceiling = std::min({ceiling, left, confidence(answers_[index])});
    left -= ceiling;
    if (answers_[index].text != result.text)
      result.alternatives.push_back({answers_[index].text, ceiling});
  }
}

}  // namespace gecor
