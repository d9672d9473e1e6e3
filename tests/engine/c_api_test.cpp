#include "c_api.h"

#include <doctest/doctest.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <random>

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
    INFO(cause);
    REQUIRE(run() == GECOR_ERROR_INPUT);
    REQUIRE(result == nullptr);
    REQUIRE(std::string_view(error.message).substr(0, cause.size()) == cause);
  }
};

}  // namespace

TEST_CASE("a turn is rewritten with its source") {
  Call call;
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(call.error.message[0] == '\0');
  REQUIRE(std::string_view(gecor_model_architecture(call.model.get())) == "span");
  call.model.reset();  // The result outlives it.
  const gecor_result& result = *call.result;
  REQUIRE(view(result.text) == "How tall is the Shard?");
  REQUIRE(result.changed == 1);
  REQUIRE(result.skipped == GECOR_NOT_SKIPPED);
  REQUIRE(result.edit_count == 1);
  const auto [start, end, text, source] = result.edits[0];
  REQUIRE(start == 12);
  REQUIRE(end == 14);
  REQUIRE(view(text) == "the Shard");
  REQUIRE(source->turn == 0);
  REQUIRE(source->start == 8);
  REQUIRE(source->end == 17);
}

TEST_CASE("offsets count bytes and turns count every role") {
  const Conversation conversation{"\u3000How tall is it?",
                                  {{GECOR_ROLE_OTHER, "What is Big Ben?"},
                                   {GECOR_ROLE_USER, "\u00a0What is the Shard?"},
                                   {GECOR_ROLE_ASSISTANT, ""},
                                   kShard.history[1]}};
  const Call call;
  const gecor_result& result = resolve(call.model, call.workspace, conversation);
  REQUIRE(result.edit_count == 1);
  REQUIRE(result.edits[0].start == 3 + 12);
  REQUIRE(result.edits[0].source->turn == 1);
  REQUIRE(result.edits[0].source->start == 2 + 8);
}

TEST_CASE("a result may be the next input") {
  Call call;
  call.options.alternatives = 3;
  REQUIRE(call.run() == GECOR_OK);
  const std::string first(view(call.result->text)), second = "Where is it?";
  const Conversation copied{second, {{GECOR_ROLE_USER, first}, kShard.history[1]}};
  call.history[0] = {GECOR_ROLE_USER, call.result->text.data, call.result->text.size};
  call.utterance = {second.data(), second.size()};
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(spelled_out(*call.result) ==
          spelled_out(resolve(call.model, new_workspace(), copied, &call.options)));
}

TEST_CASE("a doubtful answer is withheld and comes first among the alternatives") {
  Call call;
  call.options.min_confidence = 1;
  call.options.alternatives = 2;
  const gecor_result& result = resolve(call.model, call.workspace, kShard, &call.options);
  REQUIRE(result.skipped == GECOR_SKIPPED_LOW_CONFIDENCE);
  REQUIRE(view(result.text) == kShard.utterance);
  REQUIRE(view(result.alternatives[0].text) == "How tall is the Shard?");
}

TEST_CASE("terms are given on request, and only limits the edits") {
  Call call;
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(call.result->term_count == 0);
  call.options.terms = 1;
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(call.result->term_count >= 2);
  REQUIRE(view(call.result->terms[0].text) == "tall");
  REQUIRE(call.result->terms[0].weight == 1);
  REQUIRE(view(call.result->terms[1].text) == "Shard");
  call.options.only = GECOR_ONLY_DISFLUENCIES;
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(view(call.result->text).find("Shard") == std::string_view::npos);
  call.options.only = 3;
  call.check_refused("only must be");
}

TEST_CASE("options from a program that was compiled before terms and only still work") {
  struct Earlier {
    size_t size;
    int beam, alternatives;
    float min_confidence;
  };
  Call call;
  call.options.only = -1;  // It lies past the earlier struct's end, or in its padding.
  REQUIRE(gecor_options_init(call.model.get(), &call.options, sizeof(Earlier), nullptr) ==
          GECOR_OK);
  REQUIRE(call.options.only == -1);
  call.options.terms = 1;
  REQUIRE(call.run() == GECOR_OK);
  REQUIRE(view(call.result->text) == "How tall is the Shard?");
  REQUIRE(call.result->term_count == 0);
}

TEST_CASE("a long utterance is skipped and a huge one is refused unread") {
  Call call;
  REQUIRE(resolve(call.model, call.workspace, {std::string(1 << 20, ','), {}}).skipped ==
          GECOR_SKIPPED_TOO_LONG);
  call.utterance.size = (1 << 20) + 1;
  call.check_refused("the utterance is over the limit of 1 MiB");
}

TEST_CASE("an empty utterance may be null") {
  Call call;
  call.utterance = {nullptr, 0};
  call.history[1] = {GECOR_ROLE_ASSISTANT, nullptr, 0};
  REQUIRE(call.run() == GECOR_OK);
  check_promises({}, *call.result);
}

TEST_CASE("bad options are refused by name") {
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
    REQUIRE(gecor_options_init(call.model.get(), &call.options, size, nullptr) ==
            GECOR_ERROR_INPUT);
  }
  call.options = good;
  REQUIRE(call.run() == GECOR_OK);
}

TEST_CASE("bad turns and null arguments are refused by name") {
  Call call;
  call.history[0].role = 3;
  call.check_refused("history[0] has an unknown role");
  call.history[1].text = nullptr;
  call.check_refused("history[1] has a size, but its text is NULL");
  call.utterance.data = nullptr;
  call.check_refused("utterance is NULL");
  REQUIRE(gecor_resolve(call.model.get(), call.workspace.get(), "a", 1, nullptr, 1, nullptr,
                        &call.result, nullptr) == GECOR_ERROR_INPUT);
  REQUIRE(gecor_resolve(call.model.get(), call.workspace.get(), "a", 1, nullptr, 0, nullptr,
                        nullptr, nullptr) == GECOR_ERROR_INPUT);
  call.workspace.reset();
  call.check_refused("workspace is NULL");
  call.model.reset();
  call.check_refused("model is NULL");

  gecor_model* model;
  REQUIRE(gecor_model_load_file(nullptr, &model, nullptr) == GECOR_ERROR_INPUT);
  REQUIRE(!model);
  REQUIRE(gecor_model_load_memory(nullptr, 9, &model, nullptr) == GECOR_ERROR_INPUT);
  REQUIRE(!model);
  REQUIRE(gecor_model_load_memory("GGUF", 4, nullptr, nullptr) == GECOR_ERROR_INPUT);
  REQUIRE(gecor_workspace_create(nullptr, nullptr) == GECOR_ERROR_INPUT);
  gecor_model_free(nullptr);
  gecor_workspace_free(nullptr);
}

TEST_CASE("only a regular file is read") {
  gecor_model* model;
  gecor_error error;
  for (const char* path : {"", GECOR_FIXTURES "/absent.gguf", GECOR_FIXTURES, "/dev/zero"}) {
    REQUIRE(gecor_model_load_file(path, &model, &error) == GECOR_ERROR_MODEL);
    REQUIRE(!model);
    REQUIRE(std::string_view(error.message).find("cannot read the model: ") == 0);
  }
  REQUIRE(gecor_model_load_file(GECOR_FIXTURES "/v1/span.gguf", &model, &error) == GECOR_OK);
  gecor_model_free(model);
}

TEST_CASE("the instruction set can be forced") {
  const std::string bytes = fixture("v1/span.gguf");
  gecor_model* model;
  gecor_error error;
  setenv("GECOR_ISA", std::string(1000, 'x').c_str(), 1);
  const gecor_status status = gecor_model_load_memory(bytes.data(), bytes.size(), &model, &error);
  setenv("GECOR_ISA", "portable", 1);
  const Model portable = load(bytes);
  unsetenv("GECOR_ISA");
  REQUIRE(status == GECOR_ERROR_OTHER);
  REQUIRE(std::string_view(error.message).size() == 255);
  REQUIRE(std::string_view(gecor_model_instruction_set(portable.get())) == "portable");
}

TEST_CASE("the promises hold on invalid utf8") {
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
    INFO("case ", i);
    fuzz_text(input);
  }
}

TEST_CASE("what the fuzzers found stays fixed") {
  for (const auto& entry : std::filesystem::directory_iterator(GECOR_FIXTURES "/../fuzz/inputs")) {
    const std::string name = entry.path().filename();
    INFO(name);
    (name.find("loader-") == 0 ? fuzz_loader : fuzz_text)(read_file(entry.path()));
  }
}
