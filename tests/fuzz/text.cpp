#include <doctest/doctest.h>

#include <random>

#include "api/c_result.h"
#include "c_api.h"
#include "targets.h"
#include "text/brackets.h"
#include "text/cues.h"
#include "text/features.h"

using namespace c_api;

namespace {

uint8_t take(std::string_view& input) {
  if (input.empty()) return 0;
  const uint8_t byte = input[0];
  input.remove_prefix(1);
  return byte;
}

// A turn's first byte gives its role, and may repeat its text past the size that is read whole.
Conversation take_conversation(std::string_view input) {
  std::vector<Turn> turns;
  do {
    const uint8_t kind = take(input);
    const std::string_view text = input.substr(0, input.find('\x1e'));
    input.remove_prefix(std::min(input.size(), text.size() + 1));
    std::string& turn = turns.emplace_back(Turn{kind % 3, std::string(text)}).text;
    while (kind >= 0xfd && !text.empty() && turn.size() < 5000) turn += text;
  } while (!input.empty());
  return {turns.back().text, {turns.begin(), turns.end() - 1}};
}

// A trained model makes few kinds of answer, so any spans and words are rendered too, from windows
// of any size.
void render_at_random(const Conversation& conversation, unsigned seed) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const gecor::WindowLimits limits{1 + below(255), 1 + below(256), 1 + below(12), 1 + below(60),
                                   1 + below(100), 1 + below(40),  below(2) == 1};
  gecor::Request request;
  request.utterance = conversation.utterance;
  const auto message_at = [&](size_t index) {
    const Turn& turn = conversation.history[index];
    return gecor::Message{static_cast<gecor::Role>(turn.role), turn.text};
  };
  gecor::select_turns(conversation.history.size(), message_at, limits.turns, request);
  gecor::Window window;
  if (!window.read(request, limits) || window.size() == 1) return;
  REQUIRE(window.utterance_start() <= limits.history);

  std::vector<gecor::Features> features(window.size());
  gecor::extract_features(window, 7, features.data());
  for (const gecor::Features& rows : features) {
    for (int row : rows) REQUIRE(row < gecor::feature_rows(7));
  }

  std::vector<gecor::Cues> cues(window.size());
  gecor::extract_cues(window, cues.data());
  for (const gecor::Cues& rows : cues) {
    for (int row : rows) REQUIRE(row < gecor::cue_rows());
  }

  constexpr std::string_view kGenerated[] = {"the", ",", "?", "'s", "I", "é", "", " a b ", "中"};
  std::vector<gecor::OutputWord> words;
  for (int spans = below(7); spans > 0; --spans) {
    if (below(4) == 0) {
      words.push_back({gecor::OutputWord::kGenerated, kGenerated[below(std::size(kGenerated))]});
    }
    const int start = below(2) == 0
                          ? window.utterance_start() + below(window.speech().size() + 1) * below(2)
                          : below(window.end_marker());
    const int end = std::min(start + 1 + below(8), window.end_marker());
    for (int i = start; i < end; ++i) words.push_back({i, window[i].text});
  }
  gecor::close_brackets(window, words);
  if (below(2)) gecor::Guard().review(window, {below(4) > 0, below(4) == 0}, 0.9, words);
  gecor::Result result;
  gecor::Renderer().render(window, words, gecor::Vocabulary({"the", "a", "what"}), result);
  check_promises(conversation, gecor::CResult().assign(result));
}

}  // namespace

void fuzz_text(std::string_view input) {
  const uint8_t choice = take(input), settings = take(input);
  const Conversation conversation = take_conversation(input);
  for (unsigned i = 0; i < 4; ++i) render_at_random(conversation, i << 16 | choice << 8 | settings);
  if (choice >= 64) return;  // A network takes longer than all the rest.

  const Model& model = resolvers()[choice % resolvers().size()];
  gecor_options options = default_options(model);
  options.beam = 1 + settings % 4;
  options.alternatives = settings / 4 % 3;
  options.min_confidence = settings >= 240 ? 0.5f : 0;
  options.terms = settings / 12 % 2;
  options.only = settings / 24 % 3;
  // What a workspace did before must leave no trace.
  static const Workspace used = new_workspace();
  const std::string answer = spelled_out(resolve(model, used, conversation, &options));
  if (choice < 16) {
    REQUIRE(answer == spelled_out(resolve(model, new_workspace(), conversation, &options)));
  }
}
