// A rewrite reads as a person would write it, whichever words a decoder chose.

#include <doctest/doctest.h>

#include <sstream>
#include <stdexcept>

#include "text/edits.h"

namespace gecor {
namespace {

// The position of "word", or of "word#2" for its second occurrence, looking in the utterance first.
int locate(const Window& window, std::string word) {
  const size_t mark = word.find('#');
  int wanted = mark == word.npos ? 1 : std::stoi(word.substr(mark + 1));
  word = word.substr(0, mark);
  for (int i = 0; i < window.size(); ++i) {
    const int position = (window.utterance_start() + i) % window.size();
    if (window[position].text == word && --wanted == 0) return position;
  }
  throw std::invalid_argument("the window has no " + word);
}

// `answer` lists the decoder's words, with spaces between them; "+word" is a generated one.
void expect(std::string_view earlier, std::string_view utterance, const std::string& answer,
            std::string_view expected) {
  INFO(utterance, " as ", answer);
  const Request request{utterance, 1, {{{Role::kUser, earlier}, 0, 0, true}}};
  Window window;
  REQUIRE(window.read(request, {128, 144, 12, 40, 80, 28, false}));
  std::vector<OutputWord> words;
  std::istringstream stream(answer);
  size_t at = 0;
  for (std::string word; stream >> word; at += word.size() + 1) {
    const std::string_view generated = std::string_view(answer).substr(at + 1, word.size() - 1);
    const int position = word[0] == '+' ? OutputWord::kGenerated : locate(window, word);
    words.push_back({position, word[0] == '+' ? generated : window[position].text});
  }
  Rewrite rewrite;
  Renderer().render(window, words, Vocabulary({"the", "cheap", "new", "can"}), rewrite);
  REQUIRE(rewrite.text == expected);

  std::string edited(utterance);
  for (auto edit = rewrite.edits.rbegin(); edit != rewrite.edits.rend(); ++edit) {
    edited.replace(edit->start, edit->end - edit->start, rewrite.text, edit->text_start,
                   edit->text_end - edit->text_start);
  }
  REQUIRE(edited == expected);
  REQUIRE(rewrite.edits.empty() == (utterance == expected));
}

TEST_CASE("a possessive clings to its name") {
  expect("Who was Ada?", "What was her job?", "What was Ada +'s job ?", "What was Ada's job?");
  expect("Who was Ada?", "Her job?", "Ada +'s job ?", "Ada's job?");
  expect("Ada’s book", "Is it hers?", "Is it Ada ’s ?", "Is it Ada’s?");
  expect("the Beatles", "and their hits?", "and the Beatles +' hits ?", "and the Beatles' hits?");
  expect("the Shard", "I hear it's tall", "I hear the Shard 's tall", "I hear the Shard's tall");
}

TEST_CASE("a deletion leaves no doubled space") {
  expect("Hi", "a um table", "a table", "a table");
  expect("Hi", "a table um", "a table", "a table");
  expect("Hi", "um a table", "a table", "a table");
  expect("Hi", "a table um?", "a table ?", "a table?");
}

TEST_CASE("a deletion leaves no stray comma") {
  expect("Hi", "Um, book it.", ", book it .", "Book it.");
  expect("Hi", "Book it, um.", "Book it , .", "Book it.");
  expect("Hi", "Book it, um", "Book it ,", "Book it");
  expect("Hi", "Yes, um, book it.", "Yes , ,#2 book it .", "Yes, book it.");
  expect("Hi", "Really? Um, book it.", "Really ? , book it .", "Really? Book it.");
  expect("Hi", "Fine. Um, book it.", "Fine . book it .#2", "Fine. Book it.");
}

TEST_CASE("the users own commas stay") {
  expect("Oslo", ", to there,", ", to Oslo ,#2", ", to Oslo,");
  expect("Oslo", "Yes,, there", "Yes , ,#2 Oslo", "Yes,, Oslo");
  expect("Acme Inc. sells it", "If they, too, do", "If Acme Inc . , too ,#2 do",
         "If Acme Inc., too, do");
}

TEST_CASE("a sentence that began with a capital still does") {
  expect("about the Shard", "It is tall.", "the Shard is tall .", "The Shard is tall.");
  expect("about the Shard", "it is tall", "the Shard is tall", "the Shard is tall");
  expect("about the Shard", "Ok. It is", "Ok . the Shard is", "Ok. The Shard is");
  expect("about éclairs", "They are good", "éclairs are good", "Éclairs are good");
  expect("Hi", "Oslo?", "+and Oslo ?", "And Oslo?");
}

TEST_CASE("only a common word loses its capital inside a sentence") {
  expect("Cheap food", "I want that", "I want Cheap food", "I want cheap food");
  expect("Oslo is far", "I go there", "I go +to Oslo", "I go to Oslo");
  expect("New York is far", "I go there", "I go +to New York", "I go to New York");
  expect("I like Can", "play them", "play Can", "play Can");
  expect("Hi", "Can we?", "+and Can we ?", "And can we?");
}

TEST_CASE("names are copied as written") {
  expect("my iPhone", "It broke", "iPhone broke", "iPhone broke");
  expect("see example.com/a", "It is down", "example.com/a is down", "example.com/a is down");
  expect("at Ben & Jerry's", "Open there?", "Open at Ben & Jerry 's ?", "Open at Ben & Jerry's?");
  expect("play \"Help\" now", "Who sang it?", "Who sang \" Help \"#2 ?", "Who sang \"Help\"?");
  expect("the Shard", "How tall (is it)?", "How tall ( is the Shard ) ?",
         "How tall (is the Shard)?");
}

TEST_CASE("the layout outside the edits stays") {
  expect("Oslo", "  go  to there\n\nnow\t", "go to Oslo now", "  go  to Oslo\n\nnow\t");
  expect("Hi", "had  had, uh-huh ,\"um\"", "had had#2 , uh-huh ,#2 \" um \"#2",
         "had  had, uh-huh ,\"um\"");
}

TEST_CASE("chinese gets no spaces") {
  expect("我用iPhone和微信", "它好吗", "微 信 和 iPhone 好 吗", "微信和iPhone好吗");
}

TEST_CASE("a chinese name in an english turn keeps the spaces around it") {
  expect("Visit 东京", "Is it far?", "Is 东 京 far ?", "Is 东京 far?");
  expect("Visit 东京", "Where is it?", "Where is 东 京 ?", "Where is 东京?");
}

TEST_CASE("an answer without words leaves the turn alone") {
  expect("Hi", "Um, er.", ", .", "Um, er.");
  expect("Hi", "Um", "", "Um");
}

}  // namespace
}  // namespace gecor
