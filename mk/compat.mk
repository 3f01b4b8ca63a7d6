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
# DXVK needs a newer Wine and a newer Vulkan driver than Debian 12 has.
SYSTEM_sid += wine wine64 dxvk-wine64 libvulkan1 mesa-vulkan-drivers xvfb xkb-data libxrandr2 libxinerama1
COMPAT_PACKAGES += gcc-mingw-w64-x86-64-win32

.PHONY: compat compat-packages
compat: compat-packages $(BUILD)/piglit $(BUILD)/boinc
	@$(SUBMAKE) test-programs win64 WINDOWS_GOAL=test-programs
	@$(UNPACK_SYSTEMS)
	@$(SUBMAKE) -k $(BUILD)/direct3d/ready $(BUILD)/windows-python/python.exe || \
	    echo 'What needs Direct3D or Python for Windows will be skipped.'
	BUILD=$(BUILD) tests/run --folder compat

compat-packages:
	@scripts/need-packages $(COMPAT_PACKAGES)

$(BUILD)/piglit $(BUILD)/boinc: | compat-packages
	scripts/unpack-$(@F) $@

$(BUILD)/direct3d/ready: scripts/set-up-direct3d | simulator $(BUILD)/systems/sid
	BUILD=$(BUILD) tests/gpus/on --system sid -- $< $(@D)

# A program that Microsoft's compiler built.
$(BUILD)/windows-python/python.exe:
	micromamba create -q -y -p $(abspath $(@D)) --platform win-64 --override-channels -c conda-forge python=3.12
