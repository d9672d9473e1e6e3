#include "decode/span_decoder.h"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace gecor {
namespace {

// Where a span starts. The cursor stands after the latest span from the utterance.
enum Place : int { kInHistory, kBehindCursor, kAtCursor, kAheadOfCursor, kPlaces };

struct Progress {
  int cursor;
  std::bitset<kMaxWindow> copied;
};

}  // namespace

class SpanDecoder::Run final : public Decoder {
 public:
  Run(const SpanDecoder& model, const Window& window, Rows memory, int beam, bool only_deletes,
      Scratch& scratch)
      : model_(model),
        kernels_(model.kernels_),
        window_(window),
        memory_(memory),
        only_deletes_(only_deletes),
        scratch_(scratch),
        inputs_(scratch.arena.rows(beam, 3 * memory.width).first(1)),
        rows_(scratch.arena.rows(beam, model.output_.inputs()).first(1)),
        spare_rows_(scratch.arena.rows(beam, rows_.width)),
        progress_(scratch.arena.take<Progress>(beam)),
        spare_progress_(scratch.arena.take<Progress>(beam)) {
    progress_[0] = {window.utterance_start(), {}};
    set_input(0, {kGenerate, model.function_words_});
    model.bridge_.apply(memory[window.end_marker()], memory.width, 1, rows_[0], rows_.width,
                        scratch.linear);
    kernels_.tanh(rows_[0], model.bridge_.outputs());
  }

  void propose(Shortlist& shortlist) override {
    const Arena::Scope scope(scratch_.arena);
    model_.gru_.step(inputs_, rows_, scratch_);
    model_.first_hop_.attend(memory_, rows_, scratch_);
    model_.second_hop_.attend(memory_, rows_, scratch_);
    const Rows outputs = scratch_.apply(model_.output_, rows_);
    kernels_.tanh(outputs.data, outputs.count * outputs.width);
    const Rows choices = scratch_.apply(model_.choice_, outputs);

    const int options = memory_.count + model_.function_words_;
    float* probabilities = scratch_.arena.take<float>(options);
    for (int i = 0; i < rows_.count; ++i) {
      score_starts(choices[i], progress_[i], probabilities);
      for (int rank = 0; rank < shortlist.width(); ++rank) {
        const int option = kernels_.argmax(probabilities, options);
        const float log_probability = std::log(probabilities[option]);
        if (!(log_probability > shortlist.floor(i))) break;  // No span is likelier than its start.
        probabilities[option] = 0;
        if (option >= memory_.count) {
          shortlist.offer({i, {kGenerate, option - memory_.count}, log_probability, false});
        } else {
          offer_ends(i, outputs[i], option, log_probability, shortlist);
        }
      }
    }
  }

  void advance(const std::vector<Proposal>& chosen) override {
    const int count = static_cast<int>(chosen.size());
    for (int i = 0; i < count; ++i) {
      const auto [start, end] = chosen[i].action;
      Progress& progress = spare_progress_[i] = progress_[chosen[i].hypothesis];
      for (int position = start; start != kGenerate && position <= end; ++position) {
        progress.copied[position] = true;
      }
      if (start >= window_.utterance_start()) progress.cursor = end + 1;
      std::copy_n(rows_[chosen[i].hypothesis], model_.bridge_.outputs(), spare_rows_[i]);
    }
    std::swap(progress_, spare_progress_);
    std::swap(rows_, spare_rows_);
    rows_.count = inputs_.count = count;
    for (int i = 0; i < count; ++i) set_input(i, chosen[i].action);
  }

 private:
  // The states at both ends of the last action, and the state under the cursor.
  void set_input(int hypothesis, Action action) {
    const int size = memory_.width;
    float* input = inputs_[hypothesis];
    if (action.first == kGenerate) {
      model_.words_.copy(action.second, input);
      std::copy_n(input, size, input + size);
    } else {
      std::copy_n(memory_[action.first], size, input);
      std::copy_n(memory_[action.second], size, input + size);
    }
    std::copy_n(memory_[progress_[hypothesis].cursor], size, input + 2 * size);
  }

  // One distribution over the starts of spans and, after them, the function words.
  void score_starts(const float* choice, const Progress& progress, float* probabilities) const {
    const float* biases = choice + memory_.width;
    kernels_.dot_scores(memory_.data, memory_.width, memory_.count, choice, memory_.width,
                        probabilities);
    for (int position = 0; position < memory_.count; ++position) {
      const Place place = position < window_.utterance_start() ? kInHistory
                          : position < progress.cursor         ? kBehindCursor
                          : position == progress.cursor        ? kAtCursor
                                                               : kAheadOfCursor;
      probabilities[position] += progress.copied[position] ? -INFINITY : biases[place];
    }
    std::copy_n(biases + kPlaces, model_.function_words_, probabilities + memory_.count);
    if (only_deletes_) {
      std::fill_n(probabilities, progress.cursor, -INFINITY);
      std::fill_n(probabilities + memory_.count, model_.function_words_, -INFINITY);
    }
    kernels_.softmax(probabilities, memory_.count + model_.function_words_);
  }

  // Each token in turn has a chance of ending the span, and the last possible one must.
  void offer_ends(int hypothesis, const float* output, int start, float log_probability,
                  Shortlist& shortlist) {
    const auto offer = [&](int end, float chance) {
      shortlist.offer({hypothesis, {start, end}, chance, end == window_.end_marker()});
    };
    const Progress& progress = progress_[hypothesis];
    int last = start;
    while (window_.continues(last) && !progress.copied[last + 1]) ++last;
    if (last > start) {
      const Arena::Scope scope(scratch_.arena);
      const int size = memory_.width;
      const Rows input = scratch_.arena.rows(1, 2 * size);
      std::copy_n(output, size, input.data);
      std::copy_n(memory_[start], size, input.data + size);
      const Rows hidden = scratch_.apply(model_.end_hidden_, input);
      kernels_.tanh(hidden.data, hidden.width);
      const float* query = scratch_.apply(model_.end_query_, hidden).data;
      float* scores = scratch_.arena.take<float>(last - start);
      kernels_.dot_scores(memory_[start], size, last - start, query, size, scores);
      for (int end = start; end < last; ++end) {
        const float score = scores[end - start] + query[size];
        const float shared = std::log1p(std::exp(-std::abs(score)));
        offer(end, log_probability + std::min(score, 0.0f) - shared);
        log_probability += std::min(-score, 0.0f) - shared;
        if (log_probability < shortlist.floor(hypothesis)) return;
      }
    }
    offer(last, log_probability);
  }

  const SpanDecoder& model_;
  const Kernels& kernels_;
  const Window& window_;
  Rows memory_;
  bool only_deletes_;
  Scratch& scratch_;
  Rows inputs_;
  Rows rows_, spare_rows_;  // for each hypothesis: its state, then the context of each hop
  Progress *progress_, *spare_progress_;
};

SpanDecoder::SpanDecoder(const Weights& weights, const std::string& name, int memory_size,
                         int state_size, int function_words)
    : kernels_(weights.kernels),
      function_words_(function_words),
      bridge_(weights.linear(name + ".bridge", state_size, memory_size)),
      words_(weights, name + ".words", function_words + 1, memory_size),
      gru_(weights, name + ".gru", 3 * memory_size, state_size),
      first_hop_(weights, name + ".first_hop", memory_size, state_size),
      second_hop_(weights, name + ".second_hop", memory_size, state_size + memory_size),
      output_(weights.linear(name + ".output", memory_size, state_size + 2 * memory_size)),
      choice_(
          weights.linear(name + ".choice", memory_size + kPlaces + function_words, memory_size)),
      end_hidden_(weights.linear(name + ".end_hidden", memory_size, 2 * memory_size)),
      end_query_(weights.linear(name + ".end_query", memory_size + 1, memory_size)) {}

void SpanDecoder::search(const Window& window, Rows memory, const SearchOptions& options,
                         bool only_deletes, BeamSearch& beam_search, Scratch& scratch) const {
  const Arena::Scope scope(scratch.arena);
  Run run(*this, window, memory, options.beam, only_deletes, scratch);
  beam_search.run(run, options);
}

}  // namespace gecor
