#include "papers/dialogue_model.h"

#include <algorithm>
#include <cmath>

#include "errors.h"
#include "resolve/model.h"

namespace gecor {
namespace {

constexpr int kMatchCounts = 5;  // 0, 1, 2, 3, and 4 or more
constexpr int kMaxBeliefSteps = 16;
constexpr size_t kMaxInputWords = 4 * kMaxWindow;

bool is_multitask(const Gguf& file) {
  const std::string_view name = file.string("gecor.architecture");
  if (name != "multitask" && name != "tscp") {
    throw ModelError("the architecture " + quoted(name) +
                     " is not a dialogue model; train one with `gecor train --arch multitask`");
  }
  return name == "multitask";
}

// A memory, with the text of each of its words. The last is the end marker.
struct Sequence {
  Memory memory;
  Words words;

  Rows at_end() const { return {memory.states[memory.states.count - 1], 1, memory.states.width}; }
};

}  // namespace

// The work of one call.
class DialogueModel::Turn {
 public:
  explicit Turn(const DialogueModel& model) : model_(model), scope_(scratch_.arena) {}

  Sequence encode(const BidirectionalGru& encoder, Words words) {
    words.push_back(model_.vocabulary_.word(kEnd));
    const int count = static_cast<int>(words.size());
    const Memory memory{scratch_.arena.rows(count, model_.memory_size_), number(words), {}};
    const Rows vectors = scratch_.arena.rows(count, model_.words_.size());
    for (int i = 0; i < count; ++i) embed(memory.words[i], vectors[i]);
    encoder.encode(vectors, memory.states, scratch_);
    return {memory, std::move(words)};
  }

  Sequence join(const Sequence& first, const Sequence& second) {
    Words words = first.words;
    words.insert(words.end(), second.words.begin(), second.words.end());
    const Rows a = first.memory.states, b = second.memory.states;
    const Rows states = scratch_.arena.rows(a.count + b.count, a.width);
    std::copy(b.data, b[b.count], std::copy(a.data, a[a.count], states.data));
    return {{states, number(words), {}}, std::move(words)};
  }

  Rows sum(Rows first, Rows second) {
    const Rows total = scratch_.arena.rows(1, first.width);
    std::transform(first.data, first[1], second.data, total.data, std::plus<>());
    return total;
  }

  // Returns the decoder's states, each with the word that it chose, as wide as an encoder's.
  Sequence write(const Stage& stage, Rows summary, const Sequence& request, const Sequence& source,
                 int max_steps, Written& written) {
    const auto [own, log_probability] =
        stage.decoder.write(summary, &request.memory, source.memory, max_steps, scratch_);
    const Rows inputs = scratch_.arena.rows(own.states.count, stage.handover.inputs());
    Words words;
    for (int i = 0; i < inputs.count; ++i) {
      embed(own.words[i], std::copy_n(own.states[i], own.states.width, inputs[i]));
      words.push_back(spell(own.words[i], source));
    }
    written = {{words.begin(), words.end() - 1}, log_probability};
    return {{scratch_.apply(stage.handover, inputs), number(words), {}}, std::move(words)};
  }

  Written reply(Rows summary, const Memory* attended, const Sequence& source, int matches,
                int beam) {
    float given[kMatchCounts] = {};
    given[std::clamp(matches, 0, kMatchCounts - 1)] = 1;
    model_.reply_.search(summary, attended, source.memory, {beam, model_.max_steps_, 0, false},
                         search_, scratch_, given);
    Written best{{}, -INFINITY};
    float best_score = -INFINITY;
    for (const Hypothesis& hypothesis : search_.finished()) {
      const std::vector<Action>& actions = search_.actions(hypothesis);
      const float score = hypothesis.log_probability + model_.word_bonus_ * actions.size();
      if (score <= best_score) continue;
      best_score = score;
      best = {{}, hypothesis.log_probability};
      for (size_t i = 0; i + 1 < actions.size(); ++i) {
        best.words.push_back(spell(actions[i].first, source));
      }
    }
    return best;
  }

 private:
  // A word outside the vocabulary takes the vocabulary's size plus its first position.
  const int* number(const Words& words) {
    const Vocabulary& vocabulary = model_.vocabulary_;
    int* ids = scratch_.arena.take<int>(words.size());
    for (size_t i = 0; i < words.size(); ++i) {
      ids[i] = vocabulary.find(word_key(words[i]), kUnknown);
      if (ids[i] >= kEnd) continue;
      const auto first = std::find(words.begin(), words.end(), words[i]);
      ids[i] = vocabulary.size() + static_cast<int>(first - words.begin());
    }
    return ids;
  }

  void embed(int id, float* vector) const {
    model_.words_.copy(id < model_.vocabulary_.size() ? id : kUnknown, vector);
  }

  std::string_view spell(int id, const Sequence& source) const {
    const int position = id - model_.vocabulary_.size();
    return position < 0 ? model_.vocabulary_.word(id) : source.words[position];
  }

  // A look-up may start another turn: the arena is a stack, and no search is under way then.
  static thread_local Scratch scratch_;
  static thread_local BeamSearch search_;
  const DialogueModel& model_;
  const Arena::Scope scope_;
};

thread_local Scratch DialogueModel::Turn::scratch_;
thread_local BeamSearch DialogueModel::Turn::search_;

DialogueModel::DialogueModel(ModelFile file)
    : file_(std::move(file)),
      weights_{file_, select_kernels()},
      multitask_(is_multitask(file_)),
      vocabulary_(file_.vocabulary()),
      utterance_limit_(file_.integer("gecor.window.utterance", 1, kMaxWindow)),
      history_limit_(file_.integer("gecor.window.history", 1, kMaxWindow)),
      beam_(file_.integer("gecor.decoding.beam", 1, kMaxBeam)),
      max_steps_(file_.integer("gecor.decoding.max_steps", 1, kMaxWindow)),
      memory_size_(2 * weights_.size("encoder")),
      word_bonus_(file_.real("gecor.decoding.length_penalty", 0, 2)),
      words_(weights_, "words", vocabulary_.size(), weights_.size("embedding")),
      request_encoder_(weights_, "request_encoder", words_.size(), memory_size_ / 2),
      belief_(load_stage("belief")),
      rewriter_(load_rewriter()),
      reply_(load_decoder("reply", multitask_ ? 3 : 2, kMatchCounts)) {}

TokenDecoder DialogueModel::load_decoder(const std::string& name, int attended, int given) const {
  const int state = weights_.size("decoder");
  return {weights_,
          name,
          words_,
          {vocabulary_.size(), state, memory_size_, attended, CopyMode::kShared, given}};
}

DialogueModel::Stage DialogueModel::load_stage(const std::string& name) const {
  const int inputs = weights_.size("decoder") + words_.size();
  return {load_decoder(name, 1, 0), weights_.linear(name + ".handover", memory_size_, inputs)};
}

std::optional<DialogueModel::Rewriter> DialogueModel::load_rewriter() const {
  if (!multitask_) return std::nullopt;
  return Rewriter{{weights_, "context_encoder", words_.size(), memory_size_ / 2},
                  load_stage("rewrite")};
}

DialogueTurn DialogueModel::decode(const Words& request_words, const Words& context_words,
                                   const LookUp& look_up, std::optional<int> beam) const {
  const int width = beam.value_or(beam_);
  if (width < 1 || width > kMaxBeam) {
    throw InputError("beam must be from 1 to " + std::to_string(kMaxBeam));
  }
  if (std::max(request_words.size(), context_words.size()) > kMaxInputWords) {
    throw InputError("the input is over the limit of " + std::to_string(kMaxInputWords) + " words");
  }
  DialogueTurn result;
  Turn turn(*this);
  const Sequence request = turn.encode(request_encoder_, request_words);
  const Sequence belief =
      turn.write(belief_, request.at_end(), request, request, kMaxBeliefSteps, result.belief);
  Memory attended[] = {request.memory, belief.memory, {}};
  Rows summary = belief.at_end();
  if (rewriter_) {
    const Sequence context = turn.encode(rewriter_->context_encoder, context_words);
    const Sequence rewrite =
        turn.write(rewriter_->stage, turn.sum(summary, context.at_end()), request,
                   turn.join(belief, context), max_steps_, result.rewrite);  // Equation 12.
    attended[2] = rewrite.memory;
    summary = rewrite.at_end();
  }
  result.reply = turn.reply(summary, attended, belief, look_up(result.belief.words), width);
  return result;
}

}  // namespace gecor
