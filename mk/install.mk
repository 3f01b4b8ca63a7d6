# Installing and packaging. The scripts in packaging/ do the work.

# The GNU names, each of which also goes by a name in capitals.
PREFIX ?= /usr/local
prefix = $(PREFIX)
exec_prefix = $(prefix)
BINDIR ?= $(exec_prefix)/bin
bindir = $(BINDIR)
LIBDIR ?= $(exec_prefix)/lib
libdir = $(LIBDIR)
INCLUDEDIR ?= $(prefix)/include
includedir = $(INCLUDEDIR)
DATAROOTDIR ?= $(prefix)/share
datarootdir = $(DATAROOTDIR)
DATADIR ?= $(datarootdir)
datadir = $(DATADIR)
MANDIR ?= $(datarootdir)/man
mandir = $(MANDIR)
# Not under the prefix: the drivers' registrations are not either.
SYSCONFDIR ?= /etc
sysconfdir = $(SYSCONFDIR)
DIRECTORIES := prefix bindir libdir includedir datarootdir datadir mandir sysconfdir

# Debian wants an address. The project has none, so this one is in a domain reserved for examples.
DEB_MAINTAINER ?= The clshim project <clshim@maintainers.example>
DEB_HOST_ARCH ?= $(shell dpkg --print-architecture)
WINDOWS_ZIPS ?= win64 win32

DEB_PACKAGES := dpkg-dev binutils
DEB_PACKAGES_i386 := gcc-i686-linux-gnu libc6-dev-i386-cross
WINDOWS_PACKAGES := zip wixl msitools
PACKAGING_TEST_PACKAGES := $(DEB_PACKAGES) $(DEB_PACKAGES_i386) $(WINDOWS_PACKAGES) lintian rpm cmake \
                           git pkgconf man-db groff-base openssl osslsigncode \
                           ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd

shell_word = '$(subst ','\'',$(1))'
c_string = "$(subst ",\",$(subst \,\\,$(1)))"
pass_on = $(foreach name,BUILD VERSION $(1),$(name)=$(call shell_word,$($(name))))

# The one path that is compiled in. This file changes with it, and so has its user rebuilt.
ifeq ($(OS),posix)
OWN_CPPFLAGS += -DSYSCONFDIR=$(call shell_word,$(call c_string,$(sysconfdir)))
$(OBJ)/src/os/posix/system.o: $(OBJ)/sysconfdir
$(OBJ)/sysconfdir: always | $(OBJ)/headers-found
	@$(if $(filter /%,$(firstword $(sysconfdir))),,$(error SYSCONFDIR must be an absolute path, not "$(sysconfdir)"))
	@set -- $(call shell_word,$(sysconfdir)); printf %s "$$1" | cmp -s - $@ || printf %s "$$1" >$@
endif

.PHONY: always install uninstall man check deb dist-windows

install: all
install uninstall:
	@$(call pass_on,DESTDIR $(DIRECTORIES)) packaging/tree $@

# Run this after a change to the reference in docs/, and commit the pages.
man:
	@scripts/need-packages lowdown
	scripts/make-man-pages

# For packagers: it installs nothing, and skips what needs root or a package that is missing.
check: test-programs $(if $(and $(shell command -v $(CXX)),$(wildcard /usr/include/CL/opencl.hpp)),$(BUILD)/tests/bindings)
	$(RUN_TESTS) --quick native

# A build of its own, with Debian's flags. Without -g, nothing in it tells where it was built.
debian_flags = $(1)="$$(DEB_BUILD_MAINT_OPTIONS='hardening=+all reproducible=-fixfilepath,-fixdebugpath' \
               DEB_CFLAGS_MAINT_STRIP=-g DEB_HOST_ARCH=$(DEB_HOST_ARCH) dpkg-buildflags --get $(1))"
deb_is_foreign = $(filter-out $(shell dpkg --print-architecture),$(DEB_HOST_ARCH))
deb:
	@scripts/need-packages $(DEB_PACKAGES) $(if $(deb_is_foreign),$(DEB_PACKAGES_$(DEB_HOST_ARCH)))
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/deb/$(DEB_HOST_ARCH) sysconfdir=/etc \
	    $(if $(deb_is_foreign),CC="$$(dpkg-architecture -f -a$(DEB_HOST_ARCH) -qDEB_HOST_GNU_TYPE 2>/dev/null)-gcc") \
	    $(foreach name,CPPFLAGS CFLAGS LDFLAGS,$(call debian_flags,$(name))) all
	@$(call pass_on,DEB_MAINTAINER DEB_HOST_ARCH) packaging/deb/build

dist-windows: windows $(filter winarm64,$(WINDOWS_ZIPS))
	@scripts/need-packages $(WINDOWS_PACKAGES)
	@$(call pass_on,WINDOWS_SIGN) packaging/windows/build $(WINDOWS_ZIPS)
