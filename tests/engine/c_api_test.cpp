#include "c_api.h"

#include <climits>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "check.h"
#include "targets.h"

using namespace c_api;

namespace {

// A call of gecor_resolve whose arguments a test may spoil.
struct Call {
  Model model = load(fixture("v1/span.gguf"));
  Workspace workspace = new_workspace();
  gecor_options options = default_options(model);
  gecor_text utterance{"How tall is it?", 15};
  gecor_turn history[2] = {{GECOR_ROLE_USER, "What is the Shard?", 18},
                           {GECOR_ROLE_ASSISTANT, "A skyscraper in London.", 23}};
  const gecor_result* result = nullptr;
  gecor_error error{"stale"};

  gecor_status run() {
    return gecor_resolve(model.get(), workspace.get(), utterance.data, utterance.size, history, 2,
                         &options, &result, &error);
  }

  void check_refused(std::string_view cause) {
    check::describe(cause);
    CHECK(run() == GECOR_ERROR_INPUT && result == nullptr);
    CHECK(std::string_view(error.message).substr(0, cause.size()) == cause);
  }
};

}  // namespace

TEST(a_turn_is_rewritten_with_its_source) {
  Call call;
  CHECK(call.run() == GECOR_OK && call.error.message[0] == '\0');
  CHECK(std::string_view(gecor_model_architecture(call.model.get())) == "span");
  call.model.reset();  // The result outlives it.
  const gecor_result& result = *call.result;
  CHECK(view(result.text) == "How tall is the Shard?");
  CHECK(result.changed == 1 && result.skipped == GECOR_NOT_SKIPPED && result.edit_count == 1);
  const auto [start, end, text, source] = result.edits[0];
  CHECK(start == 12 && end == 14 && view(text) == "the Shard");
  CHECK(source->turn == 0 && source->start == 8 && source->end == 17);
}

TEST(offsets_count_bytes_and_turns_count_every_role) {
  const Conversation conversation{"\u3000How tall is it?",
                                  {{GECOR_ROLE_OTHER, "What is Big Ben?"},
                                   {GECOR_ROLE_USER, "\u00a0What is the Shard?"},
                                   {GECOR_ROLE_ASSISTANT, ""},
                                   kShard.history[1]}};
  const Call call;
  const gecor_result& result = resolve(call.model, call.workspace, conversation);
  CHECK(result.edit_count == 1 && result.edits[0].start == 3 + 12);
  CHECK(result.edits[0].source->turn == 1 && result.edits[0].source->start == 2 + 8);
}

TEST(a_result_may_be_the_next_input) {
  Call call;
  call.options.alternatives = 3;
  CHECK(call.run() == GECOR_OK);
  const std::string first(view(call.result->text)), second = "Where is it?";
  const Conversation copied{second, {{GECOR_ROLE_USER, first}, kShard.history[1]}};
  call.history[0] = {GECOR_ROLE_USER, call.result->text.data, call.result->text.size};
  call.utterance = {second.data(), second.size()};
  CHECK(call.run() == GECOR_OK);
  CHECK(spelled_out(*call.result) ==
        spelled_out(resolve(call.model, new_workspace(), copied, &call.options)));
}

TEST(a_doubtful_answer_is_withheld_and_comes_first_among_the_alternatives) {
  Call call;
  call.options.min_confidence = 1;
  call.options.alternatives = 2;
  const gecor_result& result = resolve(call.model, call.workspace, kShard, &call.options);
  CHECK(result.skipped == GECOR_SKIPPED_LOW_CONFIDENCE && view(result.text) == kShard.utterance);
  CHECK(view(result.alternatives[0].text) == "How tall is the Shard?");
}

TEST(a_long_utterance_is_skipped_and_a_huge_one_is_refused_unread) {
  Call call;
  CHECK(resolve(call.model, call.workspace, {std::string(1 << 20, ','), {}}).skipped ==
        GECOR_SKIPPED_TOO_LONG);
  call.utterance.size = (1 << 20) + 1;
  call.check_refused("the utterance is over the limit of 1 MiB");
}

TEST(an_empty_utterance_may_be_null) {
  Call call;
  call.utterance = {nullptr, 0};
  call.history[1] = {GECOR_ROLE_ASSISTANT, nullptr, 0};
  CHECK(call.run() == GECOR_OK);
  check_promises({}, *call.result);
}

TEST(bad_options_are_refused_by_name) {
  Call call;
  const gecor_options good = call.options;
  for (int number : {INT_MIN, -1, 101, INT_MAX}) {
    (call.options = good).beam = number;
    call.check_refused("beam must be from 1 to 100");
    (call.options = good).alternatives = number;
    call.check_refused("alternatives must be from 0 to 20");
  }
  for (float number : {-0.1f, 1.1f, NAN, INFINITY}) {
    (call.options = good).min_confidence = number;
    call.check_refused("min_confidence must be from 0 to 1");
  }
  for (size_t size : {size_t{0}, sizeof good + 8}) {
    (call.options = good).size = size;
    call.check_refused("the options have size");
    CHECK(gecor_options_init(call.model.get(), &call.options, size, nullptr) == GECOR_ERROR_INPUT);
  }
  call.options = good;
  CHECK(call.run() == GECOR_OK);
}

TEST(bad_turns_and_null_arguments_are_refused_by_name) {
  Call call;
  call.history[0].role = 3;
  call.check_refused("history[0] has an unknown role");
  call.history[1].text = nullptr;
  call.check_refused("history[1] has a size, but its text is NULL");
  call.utterance.data = nullptr;
  call.check_refused("utterance is NULL");
  CHECK(gecor_resolve(call.model.get(), call.workspace.get(), "a", 1, nullptr, 1, nullptr,
                      &call.result, nullptr) == GECOR_ERROR_INPUT);
  CHECK(gecor_resolve(call.model.get(), call.workspace.get(), "a", 1, nullptr, 0, nullptr, nullptr,
                      nullptr) == GECOR_ERROR_INPUT);
  call.workspace.reset();
  call.check_refused("workspace is NULL");
  call.model.reset();
  call.check_refused("model is NULL");

  gecor_model* model;
  CHECK(gecor_model_load_file(nullptr, &model, nullptr) == GECOR_ERROR_INPUT && !model);
  CHECK(gecor_model_load_memory(nullptr, 9, &model, nullptr) == GECOR_ERROR_INPUT && !model);
  CHECK(gecor_model_load_memory("GGUF", 4, nullptr, nullptr) == GECOR_ERROR_INPUT);
  CHECK(gecor_workspace_create(nullptr, nullptr) == GECOR_ERROR_INPUT);
  gecor_model_free(nullptr);
  gecor_workspace_free(nullptr);
}

TEST(only_a_regular_file_is_read) {
  gecor_model* model;
  gecor_error error;
  for (const char* path : {"", GECOR_FIXTURES "/absent.gguf", GECOR_FIXTURES, "/dev/zero"}) {
    CHECK(gecor_model_load_file(path, &model, &error) == GECOR_ERROR_MODEL && !model);
    CHECK(std::string_view(error.message).find("cannot read the model: ") == 0);
  }
  CHECK(gecor_model_load_file(GECOR_FIXTURES "/v1/span.gguf", &model, &error) == GECOR_OK);
  gecor_model_free(model);
}

TEST(the_instruction_set_can_be_forced) {
  const std::string bytes = fixture("v1/span.gguf");
  gecor_model* model;
  gecor_error error;
  setenv("GECOR_ISA", std::string(1000, 'x').c_str(), 1);
  const gecor_status status = gecor_model_load_memory(bytes.data(), bytes.size(), &model, &error);
  setenv("GECOR_ISA", "portable", 1);
  const Model portable = load(bytes);
  unsetenv("GECOR_ISA");
  CHECK(status == GECOR_ERROR_OTHER && std::string_view(error.message).size() == 255);
  CHECK(std::string_view(gecor_model_instruction_set(portable.get())) == "portable");
}

TEST(the_promises_hold_on_invalid_utf8) {
  // Stray, cut, overlong and out-of-range sequences and surrogates, among words and new turns.
  using namespace std::string_literals;
  const std::string pieces[] = {"\x80",
                                "\xff",
                                "\xc3",
                                "\xe2\x80",
                                "\xf0\x9f\x91",
                                "\xc0\xaf",
                                "\xf4\x90\x80\x80",
                                "\xed\xa0\x80",
                                "\0"s,
                                "\u0301",
                                "\u200d",
                                "é",
                                "中",
                                " ",
                                " ",
                                "\n",
                                ",",
                                "?",
                                "`",
                                "www.",
                                "'s",
                                "7",
                                "Shard",
                                " it",
                                "How tall is ",
                                "What is the ",
                                "\x1e\x00"s,
                                "\x1e\x01",
                                "\x1e\xff"};
  std::mt19937 random(5);
  for (int i = 0; i < 1000; ++i) {
    std::string input{static_cast<char>(random() % 64), static_cast<char>(random()), '\0'};
    for (int count = random() % 40; count > 0; --count)
      input += pieces[random() % std::size(pieces)];
    check::describe("case ", i);
    fuzz_text(input);
  }
}

TEST(what_the_fuzzers_found_stays_fixed) {
  for (const auto& entry : std::filesystem::directory_iterator(GECOR_FIXTURES "/../fuzz/inputs")) {
    const std::string name = entry.path().filename();
    check::describe(name);
    (name.find("loader-") == 0 ? fuzz_loader : fuzz_text)(read_file(entry.path()));
  }
}
