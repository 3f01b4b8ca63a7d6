# The demo, the tests, the linters and the benchmarks. Each installs the packages that it lacks.

DRIVER_PACKAGES := pocl-opencl-icd mesa-opencl-icd
BUILD_PACKAGES := gcc libc6-dev opencl-c-headers
MINGW_PACKAGES := gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32 llvm
TEST_PACKAGES := $(BUILD_PACKAGES) $(DRIVER_PACKAGES) $(MINGW_PACKAGES) $(PACKAGING_TEST_PACKAGES) \
                 $(SIMULATOR_PACKAGES) g++ opencl-clhpp-headers oclgrind clinfo python3-pyopencl openmpi-bin \
                 strace valgrind clang libclang-rt-dev lld wine wine64 libc6-i386 libz-mingw-w64
LINT_PACKAGES := $(BUILD_PACKAGES) $(MINGW_PACKAGES) g++ opencl-clhpp-headers clang-format clang-tidy \
                 libdrm-dev shellcheck flake8 mypy
PORT_PACKAGES := $(TEST_PACKAGES) musl-tools qemu-user \
                 gcc-i686-linux-gnu libc6-dev-i386-cross gcc-aarch64-linux-gnu libc6-dev-arm64-cross

JOBS ?= $(shell nproc)
SUBMAKE = $(MAKE) -s --no-print-directory -j$(JOBS)
RUN_TESTS = BUILD=$(BUILD) tests/run
SANITIZED := -O1 -g -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: demo test fuzz test-ports test-gpu bench lint tidy

demo:
	@scripts/need-packages $(BUILD_PACKAGES) $(DRIVER_PACKAGES) $(SIMULATOR_PACKAGES) clinfo
	@$(SUBMAKE) all simulator $(T)/first-device
	@scripts/demo $(BUILD)

# Each kind of build has a folder of its own under $(BUILD).
VARIANT_asan := CFLAGS='$(SANITIZED) -fsanitize=address,undefined' test-programs
VARIANT_tsan := CFLAGS='$(SANITIZED) -fsanitize=thread' test-programs
VARIANT_fuzz := CC=clang CFLAGS='$(SANITIZED) -fsanitize=address,undefined,fuzzer-no-link' fuzzers
VARIANT_clang := CC=clang test-programs
VARIANT_new-headers := OPENCL_HEADERS=$(NEW_HEADERS) test-programs
VARIANT_i386 := CC=i686-linux-gnu-gcc test-programs
VARIANT_musl := CC=musl-gcc test-programs
VARIANT_aarch64 := CC=aarch64-linux-gnu-gcc PROBE=$(BUILD)/aarch64/lib/clshim-probe.elf test-programs
variant-%:
	@echo 'Building $(BUILD)/$*'
	@$(SUBMAKE) BUILD=$(BUILD)/$* $(VARIANT_$*)

test:
	@scripts/need-packages $(TEST_PACKAGES)
	@echo 'Building $(BUILD) for Linux and Windows'
	@$(SUBMAKE) test-programs $(T)/bindings $(BUILD)/wine/ready windows WINDOWS_GOAL=test-programs
	@$(MAKE) -s --no-print-directory variant-asan variant-tsan variant-fuzz
	$(RUN_TESTS) --brief native layer asan tsan fuzz win64 win32

$(BUILD)/wine/ready: scripts/set-up-wine
	$< $(@D)

FUZZ_SECONDS ?= 600
fuzz:
	@scripts/need-packages $(BUILD_PACKAGES) python3 clang libclang-rt-dev
	@$(MAKE) -s --no-print-directory variant-fuzz
	FUZZ_SECONDS=$(FUZZ_SECONDS) $(RUN_TESTS) -j $(JOBS) fuzz

# NEW_HEADERS=DIR adds a build with other Khronos headers. The emulated library starts its helper
# like any program, so a script stands in that brings qemu along.
PORTS := clang i386 musl aarch64 $(if $(NEW_HEADERS),new-headers)
test-ports:
	@scripts/need-packages $(PORT_PACKAGES)
	@$(MAKE) -s -k --no-print-directory WERROR=-Werror $(PORTS:%=variant-%)
	printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "$$0.elf" "$$@"\n' >$(BUILD)/aarch64/lib/clshim-probe
	chmod +x $(BUILD)/aarch64/lib/clshim-probe
	@$(SUBMAKE) $(BUILD)/wine/ready windows WINDOWS_GOAL=test-programs
	$(RUN_TESTS) $(PORTS) win64 win32

# These two install nothing more, so that they also run on a GPU machine without a network.
test-gpu:
	@$(SUBMAKE) test-programs
	$(RUN_TESTS) -v --folder gpu

# PEERS='NAME=PATH ...' adds loaders to the system's. BENCH names the parts to run.
bench:
	@[ -n '$(BENCH)' ] || scripts/need-packages $(BUILD_PACKAGES) $(DRIVER_PACKAGES) $(SIMULATOR_PACKAGES) \
	    ocl-icd-libopencl1 valgrind openmpi-bin clpeak
	@[ -n '$(BENCH)' ] || $(UNPACK_SYSTEMS)
	@$(SUBMAKE) all simulator $(T)/measure $(T)/mock.so
	tests/bench/run.py --build $(BUILD) $(PEERS:%=--peer %) $(BENCH)

C_SOURCES := $(shell find src tools tests examples -name '*.c')
WINDOWS_SOURCES := $(filter src/os/windows/% tools/system/windows/% tools/clshim-probe/windows/% tools/run/windows/% tools/set/windows/% tools/enable/% tests/windows/%,$(C_SOURCES))
SCRIPTS = $(shell grep -rlE '^\#!/bin/(ba)?sh' .ci scripts packaging tools) packaging/completion.bash

# Tidies the sources that this BUILD compiles; on Windows, only those that Linux does not.
TIDY_posix := $(filter-out $(WINDOWS_SOURCES),$(C_SOURCES))
TIDY_windows := $(WINDOWS_SOURCES)
tidy: $(TIDY_$(OS):%=tidy-%)
$(C_SOURCES:%=tidy-%): tidy-%: | $(OBJ)/headers-found
	@output=$$(clang-tidy --quiet $* -- --target=$(MACHINE) $(OWN_CPPFLAGS) -std=c11 -DLAYER_NAME='""' 2>&1) || \
	    { echo "$$output"; exit 1; }

# Builds everything anew, so that no warning hides in an old object; `make test` then reuses it.
STRICT = $(SUBMAKE) -B -k WERROR=-Werror
lint:
	@scripts/need-packages $(LINT_PACKAGES)
	@echo clang-format
	@clang-format --dry-run --Werror $(shell find src tools tests examples include -name '*.[ch]' -o -name '*.cpp')
	@echo shellcheck, flake8, mypy
	@shellcheck $(SCRIPTS)
	@flake8 tests tests/run tests/replay tests/gpus/on
	@mypy --strict --cache-dir=$(BUILD)/mypy tests/bench tests/gpus tests/gpus/on
	@echo warnings as errors, and clang-tidy
	@$(STRICT) test-programs $(T)/bindings $(T)/measure tidy win32 WINDOWS_GOAL=test-programs
	@$(STRICT) win64 WINDOWS_GOAL='test-programs tidy'
