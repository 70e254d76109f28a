# The short way in. CMake does the building.

PREFIX ?= /usr/local
# Public test data: real sprites, format suites and independent checkers. Tests that need it skip without it.
export INLAY_TEST_DATA ?= $(abspath ../shared)
SETS ?= $(INLAY_TEST_DATA)/corpus/sprites
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo test test-sanitized test-faults test-engines test-editor fuzz lint bench install clean
.PHONY: test-threads coverage installable package windows test-windows test-arm test-installed
.PHONY: wasm npm web test-npm test-vite portable test-portable test-macos

# $(call compile,FOLDER,SETTINGS,TARGET)
compile = cmake -S . -B $1 -G Ninja --log-level=WARNING --no-warn-unused-cli $2 >/dev/null && cmake --build $1 -j $(JOBS) --target $3

# $(call run_tests,FOLDER)
run_tests = ctest --test-dir $1 -j $(JOBS) --output-on-failure && \
	INLAY=$(abspath $1/inlay) $(PYTHON) -m pytest -q -n $(JOBS) tests/cli

CHECKED = -DINLAY_TESTS=ON -DINLAY_WERROR=ON
SANITIZED = -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 -g1' -DINLAY_SANITIZE=address,undefined
THREADED = -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_FLAGS_RELWITHDEBINFO='-O1 -g1' -DINLAY_SANITIZE=thread
COUNTED = -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 --coverage -fprofile-update=atomic'
WINDOWS = -DCMAKE_TOOLCHAIN_FILE=packaging/windows/toolchain.cmake
PORTABLE = -DCMAKE_TOOLCHAIN_FILE=packaging/portable/toolchain.cmake -DCMAKE_PREFIX_PATH="$$libraries"
TARGETS = linux-x86_64-static linux-aarch64-static macos-x86_64 macos-arm64
NO_CODECS = $(patsubst %,-DINLAY_%=OFF,JPEG WEBP GIF TIFF LCMS ASTC)
NEEDED_LIBRARIES = xxhash libdeflate utf8proc pcre2 expat lua5.4 civetweb libuv1
SAME_BYTES = tests/ports/test_same_bytes.py
# The tests that concern the system, since the core is the same C everywhere. WINDOWS_TESTS=tests/cli runs all.
WINDOWS_TESTS = $(addprefix tests/cli/,host commands/test_command_line.py project/test_inputs.py project/test_encodings.py \
	editor/test_editor_routes.py editor/test_editor_guards.py editor/test_editor_recent.py) \
	-k 'not (seeded_edits or outlast_any_run or every_option_that or optimise)'
NPM_TESTS = $(WINDOWS_TESTS) --deselect tests/cli/host/test_ownership.py $(addprefix tests/cli/,codec/test_wide_sizes.py \
	codec/test_photoshop_and_svg.py codec/test_color_profiles.py export/test_own_formats.py pipeline/test_releases.py)
# The unit tests of code that has a NEON path.
KERNEL_TESTS = test_inflate test_png_read test_png_write test_trim
# The tests that start threads.
THREAD_UNIT_TESTS = test_base test_layout test_library
THREAD_TESTS = $(addprefix tests/cli/,host/test_threads.py pipeline/test_all_options.py host/test_watch.py editor/test_editor_routes.py)

all:
	@scripts/install-deps.sh build
	@$(call compile,build,,inlay)

demo: all
	build/inlay pack examples/demo/inlay.json -o build/demo/demo

test:
	@scripts/install-deps.sh build test
	@$(call compile,build,$(CHECKED),all)
	$(call run_tests,build)

test-sanitized:
	@scripts/install-deps.sh build test
	@$(call compile,build/sanitized,$(CHECKED) $(SANITIZED),all)
	$(call run_tests,build/sanitized)

test-threads: export TSAN_OPTIONS = halt_on_error=1 atexit_sleep_ms=0 suppressions=$(abspath tests/threads.supp)
test-threads: UNDER_TSAN = scripts/under-tsan.sh build/threads/inlay
test-threads:
	@scripts/install-deps.sh build test
	@$(call compile,build/threads,$(CHECKED) $(THREADED),inlay $(THREAD_UNIT_TESTS))
	$(UNDER_TSAN) ctest --test-dir build/threads -j $(JOBS) --output-on-failure -R '^($(subst $() ,|,$(THREAD_UNIT_TESTS)))$$'
	INLAY=$(abspath build/threads/inlay) INLAY_TEST_DATA= INLAY_SEEDS=0-19 $(UNDER_TSAN) $(PYTHON) -m pytest -q -n $(JOBS) $(THREAD_TESTS)

coverage:
	@scripts/install-deps.sh build test coverage
	@$(call compile,build/coverage,$(CHECKED) $(COUNTED),all)
	find build/coverage -name '*.gcda' -delete
	$(call run_tests,build/coverage)
	mkdir -p build/coverage/report
	gcovr build/coverage -j $(JOBS) --filter '(src|host|cli|editor)/' --print-summary --html-details build/coverage/report/index.html

test-faults:
	@scripts/install-deps.sh build test
	@$(call compile,build,$(CHECKED),inlay-faulty)
	$(PYTHON) -m pytest -q -n $(JOBS) tests/faults

test-engines: all
	@scripts/install-deps.sh test node engines
	$(PYTHON) -m pytest -q -n $(JOBS) --dist loadfile tests/engines

BROWSERS = chromium firefox
HOSTS = server web
test-editor: all $(filter web,$(HOSTS))
	@scripts/install-deps.sh node editor
	node tests/editor/run.js $(HOSTS) $(BROWSERS)

# A run of the npm program costs a tenth of a second. NPM_TESTS=tests/cli runs all, in about a quarter of an hour.
test-npm: all npm
	@scripts/install-deps.sh test node editor
	node --test --test-concurrency=$(JOBS) --test-reporter=spec tests/npm/*.test.js
	INLAY=$(abspath build/npm/package/dist/cli.cjs) INLAY_TEST_DATA= NODE_EXTRA_CA_CERTS= \
		$(PYTHON) -m pytest -q -n $(JOBS) $(NPM_TESTS) $(SAME_BYTES)

test-vite: npm
	@scripts/install-deps.sh node editor
	node --test --test-concurrency=$(JOBS) --test-reporter=spec tests/vite/*.test.js

# The public test data would take many minutes under Wine.
test-windows: all windows
	@scripts/install-deps.sh test wine
	INLAY_TEST_DATA= tests/ports/under-wine.sh $(PYTHON) -m pytest -q -n $(JOBS) $(WINDOWS_TESTS) $(SAME_BYTES) tests/ports/test_windows.py

# These two builds are quick, and only for the checks. test-portable takes the programs that are released.
test-arm: BUILD = build/quick/linux-aarch64-static
test-arm: all
	@scripts/install-deps.sh test portable arm
	@libraries=$$(packaging/dependencies.sh $(notdir $(BUILD))) && \
		$(call compile,$(BUILD),$(PORTABLE) $(CHECKED) -DCMAKE_C_FLAGS_RELEASE=-O1,inlay $(KERNEL_TESTS))
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure -R '^($(subst $() ,|,$(KERNEL_TESTS)))$$'
	INLAY=$(abspath $(BUILD)/inlay-emulated) INLAY_BUILDS=$(BUILD) \
		$(PYTHON) -m pytest -q -n $(JOBS) $(SAME_BYTES) tests/ports/test_portable.py -k 'not macos'

test-macos: BUILD = build/quick/macos-arm64
test-macos:
	@scripts/install-deps.sh test portable macos
	@libraries=$$(packaging/dependencies.sh $(notdir $(BUILD)) $(NEEDED_LIBRARIES)) && \
		$(call compile,$(BUILD),$(PORTABLE) $(NO_CODECS) -DINLAY_WERROR=ON -DCMAKE_C_FLAGS_RELEASE=-O0,inlay)
	INLAY_BUILDS=$(BUILD) $(PYTHON) -m pytest -q tests/ports/test_portable.py -k macos

test-portable: export INLAY_BUILDS = $(addprefix build/portable/,$(TARGETS))
test-portable: all portable
	@scripts/install-deps.sh test arm macos
	$(PYTHON) -m pytest -q tests/ports/test_portable.py tests/ports/test_archives.py
	INLAY=$(abspath build/portable/linux-aarch64-static/inlay-emulated) $(PYTHON) -m pytest -q -n $(JOBS) $(SAME_BYTES)
	rm -rf build/recordings
	INLAY=$(abspath build/portable/linux-x86_64-static/inlay) INLAY_RECORDINGS=$(abspath build/recordings) \
		$(PYTHON) -m pytest -q -n $(JOBS) -m 'not svg' tests/cli $(SAME_BYTES)

test-installed: package
	@scripts/install-deps.sh test installed
	$(PYTHON) -m pytest -q -n $(JOBS) tests/installed

fuzz:
	@scripts/install-deps.sh build fuzz
	@$(call compile,build/fuzz,-DCMAKE_C_COMPILER=clang -DINLAY_FUZZERS=ON $(SANITIZED),all)
	scripts/fuzz.sh $(or $(FUZZ_SECONDS),20) $(FUZZERS)

lint:
	@scripts/install-deps.sh build test lint node wasm
	scripts/lint.sh

bench: all npm web
	@scripts/install-deps.sh bench node editor
	@cmake --build build --target inlay-floor inlay-strips
	$(PYTHON) bench/scoreboard.py --inlay build/inlay --sets $(SETS) $(BENCH_FLAGS)

installable: all
	@cmake --build build -j $(JOBS) --target inlay_installed

install: installable
	cmake --install build --prefix $(abspath $(PREFIX))

package: installable
	@scripts/install-deps.sh package
	packaging/linux/package.sh

windows:
	@scripts/install-deps.sh windows
	@libraries=$$(packaging/dependencies.sh windows) && \
		$(call compile,build/windows,$(WINDOWS),inlay) && \
		packaging/archive.sh build/windows/inlay.exe "$$libraries"

portable:
	@scripts/install-deps.sh portable
	@for target in $(TARGETS); do \
	    libraries=$$(packaging/dependencies.sh $$target) && \
	    $(call compile,build/portable/$$target,$(PORTABLE),inlay) && \
	    packaging/archive.sh build/portable/$$target/inlay "$$libraries" || exit; \
	done

wasm:
	@scripts/install-deps.sh wasm node
	@libraries=$$(packaging/dependencies.sh wasm) && \
		$(call compile,build/wasm,-DCMAKE_TOOLCHAIN_FILE=packaging/wasm/toolchain.cmake -DCMAKE_PREFIX_PATH="$$libraries",inlay)

npm: wasm
	@node packaging/npm/build.js "$$(packaging/dependencies.sh wasm)"

web: wasm
	@node packaging/web/build.js "$$(packaging/dependencies.sh wasm)"

clean:
	rm -rf build
