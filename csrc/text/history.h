// Chooses the few turns worth reading from a history of any length, without visiting the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gecor {

enum class Role : uint8_t { kUser, kAssistant, kOther };

struct Message {
  Role role;
  std::string_view text;

  // The text without the reasoning that a model writes before its reply, closed or cut short.
  std::string_view said() const {
    const size_t start = text.find_first_not_of(" \t\r\n");
    if (role != Role::kAssistant || start == text.npos || text[start] != '<') return text;
    for (const std::string_view closing : {"</think>", "</thinking>"}) {
      if (text.compare(start + 1, closing.size() - 2, closing.substr(2)) != 0) continue;
      const size_t end = text.find(closing, start);
      return text.substr(end == text.npos ? text.size() : end + closing.size());
    }
    return text;
  }
};

struct Turn : Message {
  size_t index;  // in the caller's history
  int distance;  // 0 for the latest turn with text
  bool opening;  // the user's first turn
};

struct Request {
  std::string_view utterance;
  size_t history_size = 0;
  std::vector<Turn> turns;  // oldest first
};

// Fills `request` with the latest `count` turns, the user's latest and the user's first.
// `message_at(index)` returns a Message.
template <typename MessageAt>
void select_turns(size_t history_size, MessageAt message_at, int count, Request& request) {
  std::vector<Turn>& turns = request.turns;
  request.history_size = history_size;
  turns.clear();
  const auto spoken = [](const Message& message) {
    return message.role != Role::kOther &&
           message.said().find_first_not_of(" \t\r\n") != message.text.npos;
  };

  size_t unvisited = history_size;
  bool user_found = false;
  for (int distance = 0; unvisited > 0 && (distance < count || !user_found);) {
    const Message message = message_at(--unvisited);
    if (!spoken(message)) continue;
    const bool user = message.role == Role::kUser;
    if (distance < count || user) turns.push_back({message, unvisited, distance, false});
    user_found |= user;
    distance = std::min(distance + 1, count);
  }
  for (size_t index = 0; index < unvisited; ++index) {
    const Message message = message_at(index);
    if (message.role != Role::kUser || !spoken(message)) continue;
    turns.push_back({message, index, count, false});
    break;
  }
  std::reverse(turns.begin(), turns.end());
  for (Turn& turn : turns) {
    if ((turn.opening = turn.role == Role::kUser)) break;
  }
}

}  // namespace gecor
