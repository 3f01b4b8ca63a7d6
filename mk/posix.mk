# The products on Linux.

MULTIARCH := $(shell { $(CC) $(CFLAGS) -print-multiarch; } 2>/dev/null)
OWN_CPPFLAGS += -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(if $(MULTIARCH),-DMULTIARCH='"$(MULTIARCH)"')
OWN_CFLAGS := -fPIC -fno-semantic-interposition
OWN_LDFLAGS := -Wl,--as-needed,-z,relro,-z,now
LDLIBS += -pthread -ldl

SHARED := .so
LIBRARY := $(BUILD)/lib/libOpenCL.so.1
LAYER := $(BUILD)/lib/libclshim-layer.so
LIST := $(BUILD)/bin/clshim-list
RUN := $(BUILD)/bin/clshim-run
SET := $(BUILD)/bin/clshim-set
PROBE := $(BUILD)/lib/clshim-probe
TOOLS := $(LIST) $(RUN) $(SET) $(PROBE)
# clshim-run preloads the last two; tools/run/posix/preload.c says why.
ALIASES := $(BUILD)/lib/libOpenCL.so $(BUILD)/lib/libclshim.so
STAND_IN := $(BUILD)/lib/clshim-dlopen.so

all: $(ALIASES) $(STAND_IN)

$(RUN): $(call objects,tools/run/*.c tools/run/posix/*.c tools/common/app.c tools/common/rule_options.c)

# -Bsymbolic-functions: the entry points that we hand out must be ours, whatever else is loaded.
$(LIBRARY): $(LIBRARY_OBJECTS) $(OBJ)/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,libOpenCL.so.1,--version-script=$(OBJ)/exports.map,-Bsymbolic-functions \
	    -o $@ $(LIBRARY_OBJECTS) $(LDLIBS)

$(LAYER): $(LAYER_OBJECTS) $(CORE) src/layer/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(@F),--version-script=src/layer/exports.map,-Bsymbolic-functions \
	    -o $@ $(LAYER_OBJECTS) $(CORE) $(LDLIBS)

$(OBJ)/exports.map: mk/version-script.awk $(OBJ)/exports.txt
	awk -f $^ >$@

$(ALIASES): | $(LIBRARY)
	ln -sf libOpenCL.so.1 $@

# No code: it takes the name libOpenCL.so, and a look-up in it goes on into the library.
# Its own name must not start with "lib", or ldconfig would point libOpenCL.so at it.
$(STAND_IN): $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,libOpenCL.so,-z,relro,-z,now,--no-as-needed \
	    -o $@ $(LIBRARY)
