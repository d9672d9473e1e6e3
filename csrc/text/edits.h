// Turns a decoder's words into text that reads as a person would write it, and into edits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/vocabulary.h"
#include "text/window.h"

namespace gecor {

// A word of an answer: the token at a position of the window, or a generated word.
struct OutputWord {
  static constexpr int kGenerated = -1;
  int position;
  std::string_view text;
};

// Offsets count bytes.
struct Source {
  size_t turn, start, end;
};

struct Edit {
  size_t start, end;            // in the utterance
  size_t text_start, text_end;  // in the rewrite
  std::optional<Source> source;
};

struct Rewrite {
  std::string text;
  std::vector<Edit> edits;
};

class Renderer {
 public:
  // `common_words` lose their capital when they no longer open a sentence. An answer with no words
  // in it leaves the utterance as it is.
  void render(const Window& window, const std::vector<OutputWord>& words,
              const Vocabulary& common_words, Rewrite& rewrite);

 private:
  struct Placed : OutputWord {
    Shape shape;
    bool kept = false;           // stays where it is in the utterance
    size_t start = 0, end = 0;   // in the rewrite
    int run = 0, previous = -1;  // the longest chain of kept words that ends here
  };

  void place(const std::vector<OutputWord>& words);
  void choose_kept();
  bool follows(size_t index) const;
  std::string_view gap_before(size_t index) const;
  char32_t initial(size_t index, char32_t as_written, const Vocabulary& common_words) const;
  void write_text(const Vocabulary& common_words, std::string& text);
  void add_edits(Edit region, size_t first, size_t last, Rewrite& rewrite) const;

  const Window* window_ = nullptr;
  std::vector<Placed> placed_;
  std::vector<Token> generated_;
};

}  // namespace gecor
