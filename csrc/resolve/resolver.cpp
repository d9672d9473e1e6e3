#include "resolve/resolver.h"

#include <algorithm>
#include <cmath>

#include "errors.h"
#include "text/brackets.h"
#include "text/lexicon.h"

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

// A long turn with so many fillers or editing terms is cut up even if it fits the window.
constexpr int kDictationSigns = 3;

// An answer that the guard had to mend says little for what it was mended into.
constexpr double kOverruledSupport = 0.3;

// A command is acted on and a statement is often whole, so both get this share of a question's bar.
constexpr double kStatementBar = 1.0 / 3;

bool is_follow_up_question(const Window& window) {
  const int start = window.utterance_start();
  return start > 0 && asks(window[start], window[window.end_marker() - 1]);
}

bool adds(const Window& window, const std::vector<OutputWord>& words) {
  return std::any_of(words.begin(), words.end(), [&](const OutputWord& word) {
    return word.position < window.utterance_start();
  });
}

// The decoder shies from long phrases, since each word is one more way to be wrong. This factor
// favours the answer that holds the words which the other head thinks needed.
double coverage(const Window& window, const std::vector<OutputWord>& words, const float* needs) {
  constexpr double kWeight = 3, kWorthAdding = 0.12;  // chosen on the development sets
  double gain = 0;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->position < 0 || word->position >= window.utterance_start()) continue;
    const Token& token = window[word->position];
    if (!is_content(token)) continue;
    double sum = 0, mentions = 0;
    bool said = std::any_of(words.begin(), word, [&](const OutputWord& earlier) {
      return earlier.position >= 0 && window[earlier.position].key == token.key;
    });
    for (int i = 0; i < window.end_marker() && !said; ++i) {
      if (window[i].key != token.key) continue;
      said = i >= window.utterance_start();
      sum += needs[i], ++mentions;
    }
    if (!said) gain += sum / mentions - kWorthAdding;
  }
  return std::exp(kWeight * gain);
}

double probability_of(const Hypothesis* hypothesis) {
  return hypothesis ? std::exp(static_cast<double>(hypothesis->log_probability)) : 0;
}

void leave(std::string_view utterance, float confidence, Skipped skipped, Result& result) {
  result.text = utterance;
  result.edits.clear();
  result.alternatives.clear();
  result.confidence = confidence;
  result.skipped = skipped;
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

void Workspace::search_window(const Model& model, const Options& options) {
  // Several hypotheses may spell one text, so alternatives need room to spare.
  const int beam = std::max(options.beam, 2 * options.alternatives + 1);
  const bool needs = model.network->scores_needs();
  model.network->search(
      window_, {beam, model.max_steps, model.length_penalty, options.alternatives == 0},
      {options.only == Only::kDisfluencies, needs ? needs_ : nullptr}, beam_search_, scratch_);
}

BeamSearch* Workspace::search(const Model& model, const Request& request, const Options& options) {
  check_options(options);
  check_utterance(request.utterance.size());
  if (!window_.read(request, model.limits)) return nullptr;
  search_window(model, options);
  return &beam_search_;
}

// Fills words_ with what the guard makes of a hypothesis, or of the turn as it stands if that is
// null. Returns false if it is no answer.
bool Workspace::spell(const Model& model, const Options& options, const Hypothesis* hypothesis) {
  words_.clear();
  if (hypothesis) {
    model.network->spell(window_, beam_search_.actions(*hypothesis), words_, scratch_);
  } else {
    for (int i = window_.utterance_start(); i < window_.end_marker(); ++i) {
      words_.push_back({i, window_[i].text});
    }
  }
  if (too_large(words_) || (options.only == Only::kDisfluencies && adds(window_, words_))) {
    return false;
  }
  if (model.english) close_brackets(window_, words_);
  return guard_.review(window_, {model.english, options.only == Only::kReferences},
                       probability_of(hypothesis), words_);
}

// Renders the hypotheses, and sums those with the same text.
void Workspace::gather_answers(const Model& model, const Options& options) {
  ranking_.clear();
  const auto gather = [&](const Hypothesis* hypothesis) {
    if (!spell(model, options, hypothesis)) return;
    if (options.terms) query_.count_answer(window_, words_, probability_of(hypothesis));
    if (ranking_.size() == answers_.size()) answers_.emplace_back();
    Answer& answer = answers_[ranking_.size()];
    renderer_.render(window_, words_, model.common_words, answer);
    answer.probability = answer.support = 0;
    answer.adds = adds(window_, words_);
    answer.hypothesis = hypothesis;
    answer.coverage = model.network->scores_needs() ? coverage(window_, words_, needs_) : 1;
    Answer& first = *std::find_if(answers_.begin(), answers_.end(),
                                  [&](const Answer& other) { return other.text == answer.text; });
    first.probability += probability_of(hypothesis);
    first.support += probability_of(hypothesis) * (guard_.overruled() ? kOverruledSupport : 1);
    if (&first == &answer) ranking_.push_back(ranking_.size());
  };
  for (const Hypothesis& hypothesis : beam_search_.finished()) gather(&hypothesis);
  if (ranking_.empty()) gather(nullptr);
}

void Workspace::rank_answers(const Model& model) {
  if (model.length_penalty != 0) return;  // The search's own order stands.
  std::sort(ranking_.begin(), ranking_.end(), [&](size_t a, size_t b) {
    const Answer &x = answers_[a], &y = answers_[b];
    return std::pair(x.support * x.coverage, b) > std::pair(y.support * y.coverage, a);
  });
  if (model.keep_bar == 0) return;
  // Whether a turn needs words is one question, and which words is another: where many wordings
  // are right, each may be less likely than no change.
  double kept = 0, added = 0;
  for (size_t index : ranking_)
    (answers_[index].adds ? added : kept) += answers_[index].probability;
  const double bar = model.keep_bar * (is_follow_up_question(window_) ? 1 : kStatementBar);
  // In a disfluent turn no answer may be likely, which is no sign that it needs words.
  const bool needs_words = kept < bar && added > kept / 2 && window_.utterance_start() > 0;
  const auto best = std::find_if(ranking_.begin(), ranking_.end(),
                                 [&](size_t index) { return answers_[index].adds == needs_words; });
  if (best != ranking_.end()) std::rotate(ranking_.begin(), best, best + 1);
}

void Workspace::resolve_window(const Model& model, const Options& options, Result& result) {
  leave(request_.utterance, 1, Skipped::kNo, result);
  if (window_.utterance_start() == window_.end_marker()) return;  // Nothing was said.
  search_window(model, options);
  gather_answers(model, options);
  rank_answers(model);

  const Calibration& when_kept =
      is_follow_up_question(window_) ? model.when_asking : model.when_unchanged;
  const auto confidence = [&](const Answer& answer) {
    if (!answer.hypothesis) return 0.0f;
    return calibrated(answer.edits.empty() ? when_kept : model.when_changed, answer.probability);
  };
  const Answer& best = answers_[ranking_[0]];
  result.confidence = confidence(best);
  if (result.confidence >= options.min_confidence && (best.hypothesis || !best.edits.empty())) {
    static_cast<Rewrite&>(result) = best;
  } else {
    result.skipped = Skipped::kLowConfidence;
  }
  if (options.terms) {
    spell(model, options, best.hypothesis);
    query_.add_utterance(window_, guard_);
    query_.add_history(window_, model.network->scores_needs() ? needs_ : nullptr);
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

// Only the first piece leans on the history; the others lean on the pieces before them. The whole
// is as sure as its least sure piece.
void Workspace::resolve_pieces(const Model& model, const Options& options, Result& result) {
  const std::string_view utterance = request_.utterance;
  Options each = options;
  each.alternatives = 0, each.min_confidence = 0;
  leave("", 1, Skipped::kNo, result);
  for (const Piece& piece : pieces_.all()) {
    request_.utterance = piece.text;
    if (!piece.verbatim && window_.read(request_, model.limits)) {
      resolve_window(model, each, piece_);
    } else {
      leave(piece.text, 1, Skipped::kNo, piece_);
      if (options.terms) query_.add_text(piece.text);
    }
    request_.turns.clear();
    const size_t offset = piece.text.data() - utterance.data();
    for (Edit edit : piece_.edits) {
      edit.start += offset, edit.end += offset;
      edit.text_start += result.text.size(), edit.text_end += result.text.size();
      if (edit.source && edit.source->turn == request_.history_size) {
        edit.source->start += offset, edit.source->end += offset;
      }
      result.edits.push_back(edit);
    }
    result.text += piece_.text;
    result.confidence = std::min(result.confidence, piece_.confidence);
  }
  if (result.confidence >= options.min_confidence) return;
  piece_.text.swap(result.text);
  leave(utterance, result.confidence, Skipped::kLowConfidence, result);
  if (options.alternatives > 0 && piece_.text != utterance) {
    result.alternatives.push_back({piece_.text, result.confidence});
  }
}

void Workspace::resolve(const Model& model, const Request& request, const Options& options,
                        Result& result) {
  check_options(options);
  check_utterance(request.utterance.size());
  request_ = request;
  if (options.only == Only::kDisfluencies) request_.turns.clear();
  result.terms.clear();
  if (options.terms) query_.clear();

  const auto is_dictation = [&](const Speech& speech) {
    return speech.size() > kPieceTokens && speech.count(kFiller | kFirmTerm) >= kDictationSigns;
  };
  if (window_.read(request_, model.limits) && !is_dictation(window_.speech())) {
    resolve_window(model, options, result);
  } else if (pieces_.cut(request.utterance, model.limits.utterance)) {
    resolve_pieces(model, options, result);
  } else {
    leave(request.utterance, 0, Skipped::kTooLong, result);
    if (options.terms) query_.add_text(request.utterance);
  }
  if (options.terms) query_.write(result.terms);
}

}  // namespace gecor
