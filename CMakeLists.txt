cmake_minimum_required(VERSION 3.18)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(gecor VERSION ${version} LANGUAGES C CXX)

option(GECOR_BUILD_TESTS "Build the engine's tests" OFF)
option(GECOR_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${GECOR_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
add_subdirectory(csrc/kernels)

file(GLOB engine_sources CONFIGURE_DEPENDS
  csrc/decode/*.cpp csrc/format/*.cpp csrc/layers/*.cpp csrc/tasks/*.cpp csrc/text/*.cpp)
add_library(gecor_engine STATIC ${engine_sources} $<TARGET_OBJECTS:gecor_kernels>)
target_include_directories(gecor_engine PUBLIC csrc)
target_link_libraries(gecor_engine PUBLIC Threads::Threads)

if(SKBUILD)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_engine NO_EXTRAS csrc/api/python.cpp csrc/api/python_input.cpp)
  target_link_libraries(_engine PRIVATE gecor_engine)
  install(TARGETS _engine DESTINATION gecor_infer)
endif()

if(GECOR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/engine)
endif()
