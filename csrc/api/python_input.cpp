#include "api/python_input.h"

#include <algorithm>

#include "errors.h"
#include "resolve/resolver.h"
#include "text/tokenizer.h"

namespace py = pybind11;

namespace gecor {
namespace {

template <typename T = py::object>
T checked(PyObject* object) {
  if (!object) throw py::error_already_set();
  return py::reinterpret_steal<T>(object);
}

bool is_text(py::handle value) { return PyUnicode_Check(value.ptr()); }

std::string type_name(py::handle value) { return Py_TYPE(value.ptr())->tp_name; }

// A key of a mapping or an attribute of an object; None if there is none.
py::object field(py::handle item, const char* name) {
  const bool mapping =
      PyDict_Check(item.ptr()) ||
      (!py::hasattr(item, name) && py::hasattr(item, "keys") && py::hasattr(item, "get"));
  return mapping ? item.attr("get")(name) : py::getattr(item, name, py::none());
}

[[noreturn]] void refuse(size_t index, const std::string& cause) {
  throw InputError("history[" + std::to_string(index) + "] " + cause);
}

Role role_named(std::string_view name) {
  static const uint64_t user = word_key("user"), assistant = word_key("assistant");
  const uint64_t key = word_key(name);
  return key == user ? Role::kUser : key == assistant ? Role::kAssistant : Role::kOther;
}

}  // namespace

std::string_view PythonInput::text(py::handle string) {
  if (PyUnicode_IS_ASCII(string.ptr())) {
    owners_.push_back(py::reinterpret_borrow<py::object>(string));
    return {static_cast<const char*>(PyUnicode_DATA(string.ptr())),
            static_cast<size_t>(PyUnicode_GET_LENGTH(string.ptr()))};
  }
  const auto bytes =
      checked<py::bytes>(PyUnicode_AsEncodedString(string.ptr(), "utf-8", "surrogatepass"));
  owners_.push_back(bytes);
  return bytes;
}

std::string_view PythonInput::content(py::handle value, size_t index) {
  if (value.is_none()) return {};
  if (is_text(value)) return text(value);
  if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr())) {
    refuse(index, "has content of type " + type_name(value) + ", not a string or a list of parts");
  }
  py::list parts;
  for (py::handle part : value) {
    const py::object words =
        is_text(part) ? py::reinterpret_borrow<py::object>(part) : field(part, "text");
    if (is_text(words)) parts.append(words);
  }
  return text(py::str("\n").attr("join")(parts));
}

Message PythonInput::message(py::handle item, size_t index, size_t history_size) {
  if (is_text(item))
    return {(history_size - index) % 2 ? Role::kAssistant : Role::kUser, text(item)};
  const py::object name = field(item, "role");
  if (!is_text(name)) {
    refuse(index, "(" + type_name(item) + ") is neither a string nor a message with a role");
  }
  const Role role = role_named(text(name));
  return {role, role == Role::kOther ? std::string_view() : content(field(item, "content"), index)};
}

void PythonInput::read(py::handle utterance, py::handle history, int turns, Request& request) {
  if (!is_text(utterance))
    throw InputError("the utterance must be a string, not " + type_name(utterance));
  check_utterance(PyUnicode_GET_LENGTH(utterance.ptr()));
  request.utterance = text(utterance);
  check_utterance(request.utterance.size());

  py::object items = history.is_none() ? py::tuple() : py::reinterpret_borrow<py::object>(history);
  if (!PyList_Check(items.ptr()) && !PyTuple_Check(items.ptr())) {
    if (is_text(items) || PyBytes_Check(items.ptr()) || py::hasattr(items, "keys") ||
        PyAnySet_Check(items.ptr()) || !py::isinstance<py::iterable>(items)) {
      throw InputError("history must be a list of turns, not " + type_name(items));
    }
    if (!PySequence_Check(items.ptr())) items = py::list(items);
  }
  const size_t size = py::len(items);
  const auto message_at = [&](size_t index) {
    return message(checked(PySequence_GetItem(items.ptr(), index)), index, size);
  };
  select_turns(size, message_at, turns, request);
}

py::str to_python(std::string_view text) {
  return checked<py::str>(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogatepass"));
}

size_t code_points(std::string_view text, size_t bytes) {
  return std::count_if(text.begin(), text.begin() + bytes,
                       [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace gecor
