#include "papers/responder.h"

#include <algorithm>
#include <cmath>

#include "errors.h"
#include "text/tokenizer.h"
#include "text/window.h"

namespace gecor {
namespace {

int attended_memories(const Gguf& file) {
  const std::string_view name = file.string("gecor.architecture");
  if (name == "attentive-responder") return 1;
  if (name == "responder") return 0;
  throw ModelError("the architecture " + quoted(name) + " is not a responder");
}

// Appends the ids of a turn's words to the `count` that are there, and returns the new count.
int read_turn(std::string_view turn, const Vocabulary& vocabulary, int* ids, int count) {
  for (size_t at = 0; (at = turn.find_first_not_of(' ', at)) != turn.npos;) {
    if (count > kMaxDialogueWords) {
      throw InputError("the dialogue is over the limit of " + std::to_string(kMaxDialogueWords) +
                       " words");
    }
    const std::string_view word = turn.substr(at, turn.find(' ', at) - at);
    const int id = vocabulary.find(word_key(word), kUnknown);
    ids[count++] = id < kSpecialWords ? kUnknown : id;
    at += word.size();
  }
  return count;
}

}  // namespace

Responder::Responder(ModelFile file)
    : file_(std::move(file)),
      weights_{file_, select_kernels()},
      attended_(attended_memories(file_)),
      vocabulary_(file_.vocabulary()),
      options_{1, file_.integer("gecor.decoding.max_steps", 1, kMaxWindow), 0, true},
      memory_size_(weights_.size("encoder")),
      words_(weights_, "words", vocabulary_.size(), weights_.size("embedding")),
      encoder_(weights_, "encoder", words_.size(), memory_size_),
      decoder_(weights_, "decoder", words_,
               {vocabulary_.size(), weights_.size("decoder"), memory_size_, attended_,
                CopyMode::kNone}) {}

std::vector<Reply> Responder::respond(const std::vector<std::string_view>& turns,
                                      bool every_turn) const {
  if (turns.empty()) throw InputError("the dialogue is empty; end it with a turn of the user");
  thread_local Scratch scratch;
  thread_local BeamSearch search;
  const Arena::Scope scope(scratch.arena);

  int* ids = scratch.arena.take<int>(kMaxDialogueWords + 1);
  int* lengths = scratch.arena.take<int>(turns.size());
  int count = 0;
  ids[count++] = kStart;
  for (size_t i = 0; i < turns.size(); ++i) {
    lengths[i] = count = read_turn(turns[i], vocabulary_, ids, count);
  }

  const Rows vectors = scratch.arena.rows(count, words_.size());
  for (int i = 0; i < count; ++i) words_.copy(ids[i], vectors[i]);
  Memory memory{scratch.arena.rows(count, memory_size_), ids, {}};
  encoder_.encode(vectors, memory.states, scratch);
  if (attended_) decoder_.cache_keys(0, memory, scratch);

  std::vector<Reply> replies;
  const size_t last = turns.size() - 1;
  for (size_t i = every_turn ? last % 2 : last; i <= last; i += 2) {
    const Memory past{memory.states.first(lengths[i]), ids, memory.keys.first(lengths[i])};
    replies.push_back(write(past, search, scratch));
  }
  return replies;
}

Reply Responder::write(Memory past, BeamSearch& search, Scratch& scratch) const {
  const Rows summary{past.states[past.states.count - 1], 1, memory_size_};
  decoder_.search(summary, &past, {}, options_, search, scratch);
  if (search.finished().empty()) return {"", -INFINITY};
  const Hypothesis& best = search.finished().front();
  Reply reply{"", best.log_probability};
  for (const Action& action : search.actions(best)) {
    if (action.first == kEnd) break;
    if (!reply.text.empty()) reply.text += ' ';
    reply.text += vocabulary_.word(action.first);
  }
  return reply;
}

}  // namespace gecor
