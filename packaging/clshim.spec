# From the top of the source: rpmbuild --build-in-place -bb packaging/clshim.spec

# The library is private. If this package provided its name, it would be installed in place of a
# loader, and programs would find none.
%global __provides_exclude_from ^%{_libdir}/clshim/
%global __requires_exclude ^libOpenCL\\.so

Name:           clshim
Version:        %(sed -n 's/.*CLSHIM_VERSION "\(.*\)"/\1/p' src/base/version.h)
Release:        1%{?dist}
Summary:        OpenCL ICD loader that orders and hides devices by rule
# The project has not chosen a licence yet.
License:        LicenseRef-None
BuildRequires:  gcc make opencl-headers
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description
clshim gives programs the OpenCL devices in a fixed order, lets rules prefer or
hide devices, and leaves out drivers that crash. Installing it changes
no program: use clshim-run for one, or clshim-enable for all.

%package libs
Summary:        The part of clshim that each architecture needs

%description libs
The library, in a private directory beside any other loader. Install the 32-bit
one too for 32-bit programs.

%global directories prefix=%{_prefix} libdir=%{_libdir} sysconfdir=%{_sysconfdir}

%build
%set_build_flags
%make_build %{directories} all

%install
%make_install %{directories}

# Gives the old loader back before ours goes. An upgrade keeps the administrator's choice.
%preun libs
[ "$1" != 0 ] || %{_libdir}/clshim/clshim-enable --this-copy off

%files
%config(noreplace) %{_sysconfdir}/clshim.conf
%{_bindir}/clshim-*
%{_includedir}/clshim.h
%{_datadir}/bash-completion/completions/clshim-*
%{_datadir}/clshim
%{_datadir}/pkgconfig/clshim.pc
%{_mandir}/man*/clshim*

%files libs
%{_libdir}/clshim
%{_libdir}/cmake/clshim
