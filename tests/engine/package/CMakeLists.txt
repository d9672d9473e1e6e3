# A user's project, in C alone, which builds the example against the installed files in both ways.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES C)
enable_testing()
add_compile_options(-std=c99 -pedantic -Wall -Wextra -Werror)

function(add_example name library model)
  add_executable(${name} ../../../examples/resolve.c)
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name} ${model})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^How tall is .*\nconfidence")
endfunction()

find_package(gecor 0.1 REQUIRED)
add_example(with_cmake gecor::gecor ${GECOR_DEFAULT_MODEL})

find_package(PkgConfig REQUIRED)
pkg_check_modules(pc REQUIRED IMPORTED_TARGET gecor)
pkg_get_variable(model gecor model)
add_example(with_pkg_config PkgConfig::pc ${model})
