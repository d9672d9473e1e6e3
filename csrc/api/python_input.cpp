#include "api/python_input.h"

#include <algorithm>
#include <optional>

#include "api/python_threads.h"
#include "errors.h"
#include "resolve/resolver.h"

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

// Nothing unless the value is one of the roles that gecor_infer.messages gives.
std::optional<Role> role_named(PyObject* name) {
  if (!name || !PyUnicode_Check(name)) return {};
  const auto is = [&](const char* role) { return !PyUnicode_CompareWithASCIIString(name, role); };
  if (is("user")) return Role::kUser;
  if (is("assistant")) return Role::kAssistant;
  if (is("system") || is("tool")) return Role::kOther;
  return {};
}

// Null if it is missing. It is owned, since without a GIL another thread may change the dict.
py::object field(PyObject* dict, const char* key) {
  PyObject* value = PyMapping_GetItemString(dict, key);
  if (!value) PyErr_Clear();
  return py::reinterpret_steal<py::object>(value);
}

// The role and the content of a pair or a dict. Either may be null.
std::pair<py::object, py::object> plain_fields(PyObject* item) {
  if (PyTuple_Check(item) && PyTuple_GET_SIZE(item) == 2) {
    return {py::reinterpret_borrow<py::object>(PyTuple_GET_ITEM(item, 0)),
            py::reinterpret_borrow<py::object>(PyTuple_GET_ITEM(item, 1))};
  }
  // A type may say that the content is reasoning.
  if (!PyDict_CheckExact(item) || (PyDict_Size(item) > 2 && field(item, "type"))) return {};
  return {field(item, "role"), field(item, "content")};
}

// gecor_infer.messages.read_message, which gives a pair.
py::object read_message(py::handle item, size_t index) {
  const std::string name = "history[" + std::to_string(index) + "]";
  const py::object reader = checked(park_at_exit([] {
                              return PyImport_ImportModule("gecor_infer.messages");
                            })).attr("read_message");
  return checked(park_at_exit(
      [&] { return PyObject_CallFunction(reader.ptr(), "Os", item.ptr(), name.c_str()); }));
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

Message PythonInput::message(py::handle item, size_t index, size_t history_size) {
  if (is_text(item))
    return {(history_size - index) % 2 ? Role::kAssistant : Role::kUser, text(item)};
  const auto [name, content] = plain_fields(item.ptr());
  if (const std::optional<Role> role = role_named(name.ptr())) {
    if (*role == Role::kOther) return {*role, {}};
    if (content && is_text(content) && PyUnicode_GET_LENGTH(content.ptr()) > 0)
      return {*role, text(content)};
  }
  try {
    const py::tuple message = read_message(item, index);
    return {role_named(message[0].ptr()).value(), text(message[1])};
  } catch (const py::error_already_set& error) {
    // As the engine's own error, it gets the number of its item in a batch.
    if (!error.matches(py::module_::import("gecor_infer.errors").attr("InputError"))) throw;
    throw InputError(py::bytes(
        error.value().attr("args")[py::int_(0)].attr("encode")("utf-8", "backslashreplace")));
  }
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
    if (!PySequence_Check(items.ptr()))
      items = checked(park_at_exit([&] { return PySequence_List(items.ptr()); }));
  }
  const size_t size = py::len(items);
  const auto message_at = [&](size_t index) {
    const auto item = [&] { return PySequence_GetItem(items.ptr(), index); };
    return message(checked(park_at_exit(item)), index, size);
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
