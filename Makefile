# Targets set up a virtual environment in $(VENV) when they need one.
VENV ?= .venv
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 1200

BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)

ENGINE := pyproject.toml CMakeLists.txt $(shell find csrc -type f)
CXX_FILES = $(shell find benchmarks csrc examples tests web -name '*.c' -o -name '*.cpp' -o -name '*.h')
WEB_TESTS := OFF
CLANG := -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
ADDRESS := -DGECOR_SANITIZE=address,undefined

.PHONY: demo test lint model bench bench-arm test-engine test-sanitizers test-arm test-web fuzz web

demo: $(VENV)/.installed
	$(BIN)/gecor resolve "How tall is it?" -c "What is the Shard?" -c "A skyscraper in London."

test: $(VENV)/.installed-dev test-engine
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --durations 10

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)

# It trains on from the weights of this commit. Left to itself, glibc returns each step's arrays to
# the kernel, and a fifth of the time goes on page faults.
STARTING_WEIGHTS := b77a482
model: $(VENV)/.installed-train
	$(if $(GECOR_DATA),,$(BIN)/gecor data fetch)
	mkdir -p runs
	git show $(STARTING_WEIGHTS):gecor_infer/default.gguf >runs/start.gguf
	MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_ARENA_MAX=1 KERAS_BACKEND=jax \
		$(BIN)/python -m keras_models.training.default_model \
		--start runs/start.gguf --out gecor_infer/default.gguf

PARTS := long short paper scaling agents kernels
bench: $(VENV)/.installed-bench runs/first-release
	$(if $(filter-out kernels,$(PARTS)),$(BIN)/python -m benchmarks $(filter-out kernels,$(PARTS)))
ifneq ($(filter kernels,$(PARTS)),)
	cmake -S . -B build/bench -DGECOR_BUILD_TESTS=ON >/dev/null
	cmake --build build/bench --target kernel_benchmark >/dev/null
	build/bench/kernel_benchmark
endif

FIRST_RELEASE := d5a3d93
runs/first-release: | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --no-deps --target $@ git+file://$(CURDIR)@$(shell git rev-parse $(FIRST_RELEASE))

# Needs g++-aarch64-linux-gnu and qemu-user.
bench-arm: $(VENV)/.installed-bench
	cmake -S . -B build/arm -DGECOR_BUILD_TESTS=ON -DCMAKE_TOOLCHAIN_FILE=$(abspath cmake/aarch64-qemu.cmake) >/dev/null
	cmake --build build/arm --target footprint >/dev/null
	$(BIN)/python -m benchmarks.footprint build/arm/footprint

# The page in build/web, and the npm package in build/web/gecor. Needs Emscripten and CMake.
web:
	emcmake cmake -S . -B build/wasm -DGECOR_BUILD_TESTS=$(WEB_TESTS) $(CMAKE_OPTIONS)
	cmake --build build/wasm --target gecor_wasm
	rm -rf build/web
	cmake --install build/wasm --component web --prefix build/web >/dev/null

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(ENGINE) | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: $(ENGINE) | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/.installed

# pip does not carry doctest. Where it is not installed, Debian's package is unpacked here.
APT := apt-get -qq -o Dir::State::Lists=$(abspath build/doctest/lists) -o Dir::Cache=$(abspath build/doctest)
build/doctest/found:
	mkdir -p $(@D)/lists/partial
	cd $(@D) && $(CXX) -E -include doctest/doctest.h -x c++ /dev/null >/dev/null 2>&1 || \
		{ $(APT) update && $(APT) download doctest-dev && dpkg -x doctest-dev*.deb .; }
	@touch $@

bench bench-arm test-engine test-sanitizers test-arm test-web fuzz: build/doctest/found

# Builds the engine's tests in build/$(1) with the CMake options $(2), and runs them, or only test $(3).
define engine_tests
	cmake -S . -B build/$(1) -DGECOR_BUILD_TESTS=ON $(2) $(CMAKE_OPTIONS)
	cmake --build build/$(1) $(if $(3),--target $(3))
	cd build/$(1) && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(if $(3),-R $(3))
endef

test-engine: $(VENV)/.installed-dev
	$(call engine_tests,engine,-DBUILD_SHARED_LIBS=ON)

# Needs clang and libclang-rt-dev, as does fuzz.
test-sanitizers:
	$(call engine_tests,address,$(CLANG) $(ADDRESS))
	$(call engine_tests,thread,$(CLANG) -DGECOR_SANITIZE=thread,threads_test)

# Needs g++-aarch64-linux-gnu and qemu-user.
test-arm:
	$(call engine_tests,arm,-DCMAKE_TOOLCHAIN_FILE=$(abspath cmake/aarch64-qemu.cmake))

# Needs emscripten, nodejs, npm, node-typescript and chromium.
test-web: WEB_TESTS := ON
test-web: $(VENV)/.installed-dev web
	cmake --build build/wasm --target kernels_test
	node build/wasm/tests/engine/kernels_test.js
	GECOR_WEB=build/web $(BIN)/pytest tests/web

# An input that fails is left in tests/fuzz/inputs, where the engine's tests replay it.
fuzz:
	cmake -S . -B build/fuzz -DGECOR_BUILD_FUZZERS=ON $(CLANG) $(ADDRESS)
	cmake --build build/fuzz --target fuzz_loader fuzz_text
	mkdir -p build/fuzz/loader build/fuzz/text
	cp tests/fixtures/*/*.gguf build/fuzz/loader
	cp tests/fuzz/inputs/text-* build/fuzz/text
	$(call run_fuzzer,loader)
	$(call run_fuzzer,text) -dict=tests/fuzz/text.dict -max_len=400 -len_control=0

run_fuzzer = build/fuzz/tests/fuzz/fuzz_$(1) build/fuzz/$(1) -max_total_time=$(FUZZ_SECONDS) \
	-timeout=20 -malloc_limit_mb=64 -artifact_prefix=tests/fuzz/inputs/$(1)-
