# Other people's tests and programs, under clshim and under the system's loader.
# COMPAT_CONDA=PREFIX adds the drivers of a conda environment; docs/compatibility.md says which.

COMPAT_PACKAGES := $(SIMULATOR_PACKAGES) ocl-icd-libopencl1 pocl-opencl-icd libegl1 \
                   clinfo python3-pyopencl clpeak hashcat ffmpeg libreoffice-calc-nogui darktable \
                   default-jdk-headless intel-media-va-driver libamdhip64-5 libegl-dev \
                   libcurl4 libxss1
# Debian 13's rusticl is the oldest here that shares with OpenGL.
SYSTEM_trixie += libegl1
# clang-tidy reads the program that shares.
LINT_PACKAGES += libegl-dev

.PHONY: compat compat-packages
compat: compat-packages $(BUILD)/piglit $(BUILD)/boinc
	@$(SUBMAKE) test-programs
	@$(UNPACK_SYSTEMS)
	BUILD=$(BUILD) tests/run --folder compat

compat-packages:
	@scripts/need-packages $(COMPAT_PACKAGES)

$(BUILD)/piglit $(BUILD)/boinc: | compat-packages
	scripts/unpack-$(@F) $@
