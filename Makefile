# make            the library and the tools, in build/; installs nothing
# make check      runs the native tests; installs nothing
# make demo       shows them on the real drivers       (these install the packages that they lack,
# make test       runs the tests                        and say so first)
# make lint       runs the linters
# make bench      measures, beside other loaders
# make fuzz, test-ports, compat, test-gpu    the longer checks; see docs/testing.md
# make windows    OpenCL.dll and the tools, 64- and 32-bit; for Arm, make winarm64
# make install, uninstall, deb, dist-windows
#
# CC, CPPFLAGS, CFLAGS and LDFLAGS are yours. OPENCL_HEADERS names the directory that holds CL/.
# docs/installing.md has PREFIX, LIBDIR, SYSCONFDIR and the rest.

BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/.*CLSHIM_VERSION "\(.*\)"/\1/p' src/base/version.h)
MACHINE := $(shell { $(CC) -dumpmachine; } 2>/dev/null)
OS := $(if $(findstring mingw,$(MACHINE))$(findstring windows-gnu,$(MACHINE)),windows,posix)
OBJ := $(BUILD)/obj

# For another C library, /usr/include would bring this system's along, so only CL/ is let through.
ifneq ($(filter windows,$(OS))$(findstring musl-gcc,$(CC)),)
OPENCL_HEADERS ?= $(OBJ)/khronos
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Wvla \
            -Wmissing-prototypes -Wstrict-prototypes -Wwrite-strings -Wno-format-nonliteral $(WERROR)
OWN_CPPFLAGS = -iquote src -iquote tools -Iinclude $(if $(OPENCL_HEADERS),-isystem $(OPENCL_HEADERS))
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) -std=c11 $(WARNINGS) $(OWN_CFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(OWN_LDFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(wildcard $(1))))
CORE := $(OBJ)/core.a
CORE_OBJECTS := $(call objects,$(patsubst %,src/%/*.c,base policy api os os/$(OS) discovery dispatch driver probe settings startup view))
LIBRARY_OBJECTS := $(call objects,src/entry/*.c) $(CORE_OBJECTS)
LAYER_OBJECTS := $(call objects,src/layer/*.c $(patsubst %,src/entry/%.c,context_log current gate graphics indirect listing properties sharing))
TOOL_OBJECTS := $(call objects,tools/system/*.c tools/system/$(OS)/tool.c)
LIST_OBJECTS := $(call objects,tools/common/*.c tools/list/*.c tools/doctor/*.c tools/doctor/checks/*.c $(patsubst %,tools/system/$(OS)/%.c,distribution doctor_support gpu_access host_identity linker))
SET_OBJECTS := $(call objects,tools/common/*.c tools/set/*.c tools/set/$(OS)/*.c tools/system/$(OS)/linker.c tools/system/$(OS)/file_update.c tools/system/$(OS)/terminal.c)
PROBE_OBJECTS := $(call objects,tools/clshim-probe/*.c tools/common/properties.c tools/common/other_loaders.c tools/system/$(OS)/probe_process.c tools/clshim-probe/$(OS)/layer_check.c)

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean
all:

include mk/$(OS).mk

$(LIST): $(LIST_OBJECTS)
$(SET): $(SET_OBJECTS)
$(PROBE): $(PROBE_OBJECTS)
$(TOOLS): $(TOOL_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(CORE) $(LDLIBS)

all: $(LIBRARY) $(LAYER) $(TOOLS)

$(CORE): $(CORE_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(OBJ)/%.o: %.c Makefile mk/$(OS).mk | $(OBJ)/headers-found
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(OBJ)/headers-found:
	@mkdir -p $(OBJ)/khronos && ln -sfn /usr/include/CL $(OBJ)/khronos/CL
	@[ -n '$(MACHINE)' ] || { echo 'There is no C compiler called $(CC): install gcc, or set CC.' >&2; exit 1; }
	@echo '#include <CL/cl_version.h>' | $(COMPILE) -DCL_TARGET_OPENCL_VERSION=300 -E -x c - >/dev/null || { \
	    echo 'The Khronos headers are missing: install opencl-c-headers, or set OPENCL_HEADERS.' >&2; \
	    exit 1; }
	@touch $@

$(OBJ)/exports.txt: mk/exports.in src/api/functions.h
	@mkdir -p $(@D)
	$(CC) -E -P -undef -iquote src -x c -o $@ $<

# Your compiler variables are for this system's compiler, so they are not passed on.
WINDOWS_CFLAGS ?= -O2
WINDOWS_GOAL ?= all
ARM64_CC ?= aarch64-w64-mingw32-gcc
ARM64_BINUTILS ?= llvm-
DLLTOOL ?= llvm-dlltool
MINGW_win64 := x86_64-w64-mingw32-gcc
MINGW_win32 := i686-w64-mingw32-gcc
WINDOWS_SETTINGS = BUILD=$(BUILD)/$@ CFLAGS='$(WINDOWS_CFLAGS)' CPPFLAGS= LDFLAGS= $(WINDOWS_GOAL)
.PHONY: windows win64 win32 winarm64
windows: win64 win32
win64 win32:
	@command -v $(MINGW_$@) >/dev/null || { echo '$(MINGW_$@) is missing: install gcc-mingw-w64.' >&2; exit 1; }
	@command -v $(DLLTOOL) >/dev/null || { echo '$(DLLTOOL) is missing: install llvm, or set DLLTOOL.' >&2; exit 1; }
	$(MAKE) DLLTOOL='$(DLLTOOL)' CC=$(MINGW_$@) $(WINDOWS_SETTINGS)
winarm64:
	@$(ARM64_CC) -dumpmachine | grep -qE '^(aarch64|arm64)-.*(mingw|windows-gnu)' || { \
	    echo 'Set ARM64_CC to a mingw-style compiler for 64-bit Arm; see docs/windows.md.' >&2; exit 1; }
	$(MAKE) CC='$(ARM64_CC)' BINUTILS='$(ARM64_BINUTILS)' DLLTOOL='$(ARM64_BINUTILS)dlltool' $(WINDOWS_SETTINGS)

clean:
	rm -rf $(BUILD)

include mk/install.mk mk/tests.mk mk/layer-tests.mk mk/checks.mk mk/compat.mk
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
