// A phrase that is copied from the history takes both of its brackets or quotation marks, or none.
#pragma once

#include <vector>

#include "text/edits.h"
#include "text/window.h"

namespace gecor {

// Adds the other half where it stands right beside the phrase, and otherwise drops the lone one.
// Markdown's emphasis is dropped too.
void close_brackets(const Window& window, std::vector<OutputWord>& words);

}  // namespace gecor
