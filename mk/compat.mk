# Other people's tests and programs, under clshim and under the system's loader.
# COMPAT_CONDA=PREFIX adds the drivers of a conda environment; docs/compatibility.md says which.

COMPAT_PACKAGES := python3 ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd libegl1 \
                   clinfo python3-pyopencl clpeak hashcat ffmpeg

.PHONY: compat compat-packages
compat: test-programs $(BUILD)/piglit
	BUILD=$(BUILD) tests/run --folder compat

compat-packages:
	@scripts/need-packages $(COMPAT_PACKAGES)

$(BUILD)/piglit: | compat-packages
	scripts/unpack-piglit $@
