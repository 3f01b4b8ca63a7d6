# The programs and mock libraries that the tests run. `test-programs` builds them for this BUILD.

T := $(BUILD)/tests
MOCK_OBJECTS := $(call objects,tests/mock/driver.c tests/mock/script.c tests/mock/actions.c src/api/table.c)
LAYERS := $(patsubst %,$(T)/layer-%$(SHARED),a b old)
EXAMPLES := $(T)/first-device$(EXE) $(T)/picker$(EXE)
LINKED_PROGRAMS := $(T)/client$(EXE) $(EXAMPLES)
OPENING_PROGRAMS := $(T)/forward$(EXE) $(T)/plugin_host$(EXE) $(T)/any_loader$(EXE) $(T)/two_loaders$(EXE)

ifeq ($(OS),posix)
LINKED_PROGRAMS += $(T)/guest $(if $(findstring musl,$(CC))$(findstring sanitize,$(CFLAGS)),,$(T)/starved)
OTHER_TEST_FILES := $(T)/mock-with-soname.so $(T)/late_caller.so $(T)/fast_clock.so $(T)/client-for-layer
LINK_LOADER := $(LIBRARY) -Wl,-rpath,'$$ORIGIN/../lib'
# Without it, the mock's own clFlush would be the loader's to the mock as well.
SHARED_FLAGS := -shared -Wl,-Bsymbolic
else
SCRIPTED_TOOLS := $(T)/clshim-list.exe $(T)/clshim-run.exe $(T)/clshim-set.exe $(T)/clshim-enable.exe $(T)/scripted-probe.exe
OTHER_TEST_FILES := $(SCRIPTED_TOOLS) $(T)/launched.exe $(T)/wine-bridge.dll $(T)/direct3d-bridge.dll $(T)/direct3d_sample.exe
LINK_LOADER := $(IMPORT_LIBRARY)
SHARED_FLAGS := -shared $(PLAIN_NAMES)
FAKE_SYSTEM := $(call objects,tests/windows/fake_*.c)
endif

.PHONY: test-programs
test-programs: all $(T)/unit$(EXE) $(T)/mock$(SHARED) $(LAYERS) $(LINKED_PROGRAMS) $(OPENING_PROGRAMS) $(OTHER_TEST_FILES)

$(T):
	mkdir -p $@

$(T)/unit$(EXE): $(call objects,tests/unit/*.c) $(CORE) | $(T)
	$(LINK) -o $@ $^ $(LDLIBS)

$(T)/mock$(SHARED): $(MOCK_OBJECTS) | $(T)
	$(LINK) $(SHARED_FLAGS) -o $@ $^ $(LDLIBS)

test-programs: $(T)/kernel_driver$(SHARED)
$(T)/kernel_driver$(SHARED): $(OBJ)/tests/programs/kernel_driver.o | $(T)
	$(LINK) $(SHARED_FLAGS) -o $@ $^

$(T)/mock-with-soname.so: $(MOCK_OBJECTS) | $(T)
	$(LINK) $(SHARED_FLAGS) -Wl,-soname,libmock.so.1 -o $@ $^ $(LDLIBS)

$(LAYERS): $(T)/layer-%$(SHARED): tests/mock/layer.c $(wildcard src/api/*.h) | $(T) $(OBJ)/headers-found
	$(COMPILE) -DLAYER_NAME='"$*"' $(if $(filter old,$*),-DLEGACY_ONLY) $(OWN_LDFLAGS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ $<

$(T)/client-for-layer: tests/programs/client.c $(wildcard tests/programs/*.h src/api/*.h) | all $(T)
	$(COMPILE) -DUNDER_LAYER $(OWN_LDFLAGS) $(LDFLAGS) -o $@ $< $(LIBRARY) $(LDLIBS)

$(T)/late_caller.so $(T)/fast_clock.so: $(T)/%.so: $(OBJ)/tests/programs/%.o | $(T)
	$(LINK) -shared -o $@ $^ $(LDLIBS)

$(EXAMPLES): $(T)/%$(EXE): $(OBJ)/examples/%.o
$(filter-out $(EXAMPLES),$(LINKED_PROGRAMS)) $(OPENING_PROGRAMS): $(T)/%$(EXE): $(OBJ)/tests/programs/%.o

$(LINKED_PROGRAMS): $(FAKE_SYSTEM) | all $(T)
	$(LINK) -o $@ $(filter %.o,$^) $(LINK_LOADER) $(LDLIBS)

$(OPENING_PROGRAMS): $(OBJ)/src/api/table.o $(FAKE_SYSTEM) | $(T)
	$(LINK) -o $@ $^ $(LDLIBS)

$(T)/bindings: tests/programs/bindings.cpp | all $(T)
	$(CXX) -std=c++14 -Wall -Wextra $(WERROR) -o $@ $< $(LINK_LOADER)

# The shipped tools, on a system that a test can script.
$(T)/clshim-list.exe: $(LIST_OBJECTS)
$(T)/clshim-run.exe: $(RUN_OBJECTS)
$(T)/clshim-set.exe: $(SET_OBJECTS)
$(T)/clshim-enable.exe: $(ENABLE_OBJECTS)
$(T)/scripted-probe.exe: $(PROBE_OBJECTS)
$(SCRIPTED_TOOLS): $(TOOL_OBJECTS) $(FAKE_SYSTEM) $(CORE) | $(T)
	$(LINK) -o $@ $(filter %.o,$^) $(CORE) $(LDLIBS)

$(T)/launched.exe: $(OBJ)/tests/windows/launched.o | $(T)
	$(LINK) -o $@ $^

$(T)/wine-bridge.dll: $(OBJ)/tests/windows/wine_bridge.o | $(T)
	$(LINK) $(SHARED_FLAGS) -o $@ $^

$(T)/direct3d-bridge.dll: $(call objects,tests/windows/wine_bridge*.c) | $(T)
	$(LINK) $(SHARED_FLAGS) -o $@ $^ -ldxgi -ldxguid

$(T)/direct3d_sample.exe: $(OBJ)/tests/windows/direct3d_sample.o | all $(T)
	$(LINK) -o $@ $< $(LINK_LOADER) -ld3d11 -ldxgi -ldxguid

$(T)/measure: $(OBJ)/tests/bench/measure.o | all $(T)
	$(LINK) -o $@ $< $(LIBRARY) $(LDLIBS)

FUZZERS := $(patsubst %,$(T)/fuzz-%,config selectors icd wire)
.PHONY: fuzzers
fuzzers: $(FUZZERS)
$(FUZZERS): $(T)/fuzz-%: $(OBJ)/tests/fuzz/%.o $(call objects,tests/fuzz/entry.c tests/unit/check.c tests/unit/fixtures.c) $(CORE) | $(T)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

include mk/gpus.mk
