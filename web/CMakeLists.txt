# The npm package and the page. `make web` installs them as the component "web".

# The functions of gecor.h, with none of Emscripten's JavaScript: package/engine.js calls them.
set(exports _malloc _free _gecor_model_load_memory _gecor_workspace_create _gecor_options_init
  _gecor_resolve)
list(JOIN exports "," exports)
add_executable(gecor_wasm layout.cpp)
target_link_libraries(gecor_wasm PRIVATE gecor)
target_link_options(gecor_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=${exports}
  -sINITIAL_MEMORY=2097152)
set_target_properties(gecor_wasm PROPERTIES OUTPUT_NAME gecor SUFFIX .wasm)

file(STRINGS ${PROJECT_SOURCE_DIR}/pyproject.toml license REGEX "^license = ")
string(REGEX REPLACE "^license = \"(.*)\"" "\\1" license "${license}")
configure_file(package/package.json.in package.json @ONLY)

install(DIRECTORY page/ DESTINATION . COMPONENT web EXCLUDE_FROM_ALL)
install(DIRECTORY package/ DESTINATION gecor COMPONENT web EXCLUDE_FROM_ALL PATTERN *.in EXCLUDE)
install(FILES $<TARGET_FILE:gecor_wasm> ${CMAKE_CURRENT_BINARY_DIR}/package.json
  ../gecor_infer/default.gguf ../gecor_infer/CREDITS.md ../LICENSE
  DESTINATION gecor COMPONENT web EXCLUDE_FROM_ALL)
