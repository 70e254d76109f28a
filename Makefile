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
.PHONY: wasm npm test-npm
.PHONY: test-vite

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
ARM = -DCMAKE_TOOLCHAIN_FILE=packaging/arm/toolchain.cmake -DCMAKE_C_FLAGS_RELEASE=-O1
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
test-editor: all
	@scripts/install-deps.sh node editor
	for browser in $(BROWSERS); do \
	    echo "In $$browser:" && TEST_BROWSER=$$browser node --test --test-concurrency=1 --test-reporter=spec tests/editor/*.test.js || exit; \
	done

test-vite: npm
	@scripts/install-deps.sh node editor
	node --test --test-concurrency=$(JOBS) --test-reporter=spec tests/vite/*.test.js

# The public test data would take many minutes under Wine.
test-windows: all windows
	@scripts/install-deps.sh test wine
	INLAY_TEST_DATA= tests/ports/under-wine.sh $(PYTHON) -m pytest -q -n $(JOBS) tests/cli tests/ports

test-arm: all
	@scripts/install-deps.sh test arm
	@packaging/dependencies.sh arm >/dev/null
	@sysroot=$$(packaging/arm/sysroot.sh) && \
		$(call compile,build/arm,-DINLAY_TESTS=ON $(ARM) -DCMAKE_SYSROOT="$$sysroot",inlay $(KERNEL_TESTS))
	ctest --test-dir build/arm -j $(JOBS) --output-on-failure -R '^($(subst $() ,|,$(KERNEL_TESTS)))$$'
	INLAY=$(abspath build/arm/inlay-emulated) $(PYTHON) -m pytest -q -n $(JOBS) tests/ports/test_same_bytes.py

test-installed: package
	@scripts/install-deps.sh test installed
	$(PYTHON) -m pytest -q -n $(JOBS) tests/installed

fuzz:
	@scripts/install-deps.sh build fuzz
	@$(call compile,build/fuzz,-DCMAKE_C_COMPILER=clang -DINLAY_FUZZERS=ON $(SANITIZED),all)
	scripts/fuzz.sh $(or $(FUZZ_SECONDS),20) $(FUZZERS)

lint:
	@scripts/install-deps.sh build test lint node
	scripts/lint.sh

bench: all npm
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
		packaging/windows/zip.sh "$$libraries"

wasm:
	@scripts/install-deps.sh wasm node
	@libraries=$$(packaging/dependencies.sh wasm) && \
		$(call compile,build/wasm,-DCMAKE_TOOLCHAIN_FILE=packaging/wasm/toolchain.cmake -DCMAKE_PREFIX_PATH="$$libraries",inlay)

npm: wasm
	@node packaging/npm/build.js "$$(packaging/dependencies.sh wasm)"

clean:
	rm -rf build
