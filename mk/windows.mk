# The products on Windows, for the architecture that CC builds. `make windows` comes here once for each.

BINUTILS := $(MACHINE)-
AR := $(BINUTILS)ar

OWN_CPPFLAGS += -U_WIN32_WINNT -D_WIN32_WINNT=0x0602 -DWIN32_LEAN_AND_MEAN -D__USE_MINGW_ANSI_STDIO=1 \
                -DSYMBOL_PREFIX='"$(if $(filter i686%,$(MACHINE)),_)"' -DIMAGE_BASE_SYMBOL='SYMBOL_PREFIX "__ImageBase"'

# Arm's compilers link with lld, which hardens by default, and some of them refuse these flags.
ifeq ($(filter aarch64% arm64%,$(MACHINE)),)
OWN_LDFLAGS := -static -Wl,--dynamicbase,--nxcompat,--no-insert-timestamp
# 32-bit programs import the stdcall functions by their plain names.
PLAIN_NAMES := -Wl,--kill-at
DLLTOOL_FLAGS := $(if $(filter i686%,$(MACHINE)),-m i386 -k,-m i386:x86-64)
else
DLLTOOL_FLAGS := -m arm64
WINDRES_FLAGS := --target=aarch64-w64-mingw32
endif

SHARED := .dll
EXE := .exe
LIBRARY := $(BUILD)/OpenCL.dll
IMPORT_LIBRARY := $(BUILD)/OpenCL.lib
LAYER := $(BUILD)/clshim-layer.dll
LIST := $(BUILD)/clshim-list.exe
RUN := $(BUILD)/clshim-run.exe
SET := $(BUILD)/clshim-set.exe
PROBE := $(BUILD)/clshim-probe.exe
ENABLE := $(BUILD)/clshim-enable.exe
TOOLS := $(LIST) $(RUN) $(SET) $(PROBE) $(ENABLE)
ENABLE_OBJECTS := $(call objects,tools/enable/windows/*.c $(patsubst %,tools/common/%.c,app layer_check tool_startup))
ENABLE_OBJECTS += $(call objects,tools/system/windows/user_layers.c)
LIST_OBJECTS += $(call objects,tools/system/windows/loaders.c tools/system/windows/user_layers.c)
SET_OBJECTS += $(call objects,tools/system/windows/loaders.c tools/system/windows/user_layers.c)

all: $(IMPORT_LIBRARY)

$(ENABLE): $(ENABLE_OBJECTS)

RUN_OBJECTS := $(call objects,tools/run/*.c tools/run/windows/*.c tools/common/other_loaders.c tools/common/rule_options.c)
RUN_OBJECTS += $(call objects,tools/system/windows/loaders.c tools/system/windows/user_layers.c)
$(RUN): $(RUN_OBJECTS)

$(LIBRARY): $(LIBRARY_OBJECTS) $(OBJ)/OpenCL.def
	$(LINK) -shared $(PLAIN_NAMES) -o $@ $^

$(LAYER): $(LAYER_OBJECTS) $(CORE)
	$(LINK) -shared $(PLAIN_NAMES) -o $@ $^

# LLVM's tool writes Microsoft's own format. With GNU's, a linker cannot delay-load the DLL, and a
# 32-bit program must do without /SAFESEH.
$(IMPORT_LIBRARY): $(OBJ)/OpenCL.def
	$(DLLTOOL) $(DLLTOOL_FLAGS) -d $< -l $@

$(OBJ)/OpenCL.def: mk/module-definition.awk $(OBJ)/exports.txt $(OBJ)/src/entry/exports.o
	$(BINUTILS)nm $(OBJ)/src/entry/exports.o | awk -f $< $(OBJ)/exports.txt - >$@

# Each binary's version and the name that Windows shows for it; for a program, also its manifest.
DESCRIPTION_OpenCL.dll := clshim OpenCL ICD loader
DESCRIPTION_clshim-layer.dll := clshim OpenCL layer
DESCRIPTION_clshim-enable.exe := clshim layer switch
DESCRIPTION_clshim-list.exe := clshim device list
DESCRIPTION_clshim-probe.exe := clshim driver probe
DESCRIPTION_clshim-run.exe := clshim program launcher
DESCRIPTION_clshim-set.exe := clshim rule editor
$(LIBRARY) $(LAYER) $(TOOLS): $(BUILD)/%: $(OBJ)/resources/%/resources.o

# The loader's version is OpenCL's: that is what installers compare before they replace a loader.
file_version = $(if $(filter OpenCL.dll,$*),3.1.0,$(VERSION))
comma := ,
$(OBJ)/resources/%/about.h: mk/windows.mk src/base/version.h
	@mkdir -p $(@D)
	@printf '#define %s %s\n' >$@ FILE_NAME '"$*"' INTERNAL_NAME '"$(basename $*)"' \
	    DESCRIPTION '"$(DESCRIPTION_$*)"' FILE_TYPE $(if $(filter %.exe,$*),VFT_APP,VFT_DLL) \
	    FILE_VERSION '"$(file_version).0"' FILE_NUMBERS $(subst .,$(comma),$(file_version)) \
	    PRODUCT_NUMBERS $(subst .,$(comma),$(VERSION))

$(OBJ)/resources/%/resources.o: packaging/windows/resources.rc packaging/windows/program.manifest $(OBJ)/resources/%/about.h
	$(BINUTILS)windres $(WINDRES_FLAGS) -I. -Isrc -I$(@D) -o $@ $<
