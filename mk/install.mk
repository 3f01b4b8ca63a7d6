# Installing and packaging. The scripts in packaging/ do the work.

PREFIX ?= /usr/local
# Debian wants an address. The project has none, so this one is in a domain reserved for examples.
DEB_MAINTAINER ?= The clshim project <clshim@maintainers.example>

DEB_PACKAGES := dpkg-dev binutils
PACKAGING_TEST_PACKAGES := $(DEB_PACKAGES) lintian zip git pkgconf man-db groff-base \
                           ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd

shell_word = '$(subst ','\'',$(1))'
pass_on = $(foreach name,BUILD STAND_IN VERSION $(1),$(name)=$(call shell_word,$($(name))))

.PHONY: install uninstall deb dist-windows

install: all
install uninstall:
	@$(call pass_on,PREFIX DESTDIR) packaging/tree $@

deb: all
	@scripts/need-packages $(DEB_PACKAGES)
	@$(call pass_on,DEB_MAINTAINER) packaging/deb/build

dist-windows: windows
	@scripts/need-packages zip
	@$(call pass_on) packaging/windows/build win64 win32
