# find_package(clshim CONFIG) gives the target clshim::OpenCL, and the function clshim_bundle.

get_filename_component(_clshim_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_clshim_files [=[@PRIVATEDIR@]=] ABSOLUTE BASE_DIR "${_clshim_here}")
get_filename_component(_clshim_header [=[@HEADERDIR@]=] ABSOLUTE BASE_DIR "${_clshim_here}")

if(NOT TARGET clshim::OpenCL)
  add_library(clshim::OpenCL SHARED IMPORTED)
  add_executable(clshim::probe IMPORTED)
  target_include_directories(clshim::OpenCL INTERFACE "${_clshim_header}")

  # Khronos' headers, under FindOpenCL's name. The compiler knows the system's own directories,
  # and to name those would give a cross compiler the wrong C library.
  find_path(OpenCL_INCLUDE_DIR CL/cl.h NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  if(OpenCL_INCLUDE_DIR)
    target_include_directories(clshim::OpenCL INTERFACE "${OpenCL_INCLUDE_DIR}")
  endif()

  if(WIN32)
    set(_clshim_link "${_clshim_files}/OpenCL.lib")
    set_target_properties(clshim::OpenCL PROPERTIES
      IMPORTED_LOCATION "${_clshim_files}/OpenCL.dll" IMPORTED_IMPLIB "${_clshim_link}")
    set_property(TARGET clshim::probe PROPERTY IMPORTED_LOCATION "${_clshim_files}/clshim-probe.exe")
  else()
    set(_clshim_link "${_clshim_files}/libOpenCL.so.1")
    set_target_properties(clshim::OpenCL PROPERTIES
      IMPORTED_LOCATION "${_clshim_link}" IMPORTED_SONAME libOpenCL.so.1)
    set_property(TARGET clshim::probe PROPERTY IMPORTED_LOCATION "${_clshim_files}/clshim-probe")
  endif()

  # So that a later find_package(OpenCL), as in a dependency, does not give the system's loader.
  if(NOT OpenCL_LIBRARY)
    set(OpenCL_LIBRARY "${_clshim_link}")
  endif()
endif()

# clshim_bundle(TARGET [DESTINATION DIR] [LIBRARY_DESTINATION DIR] [COMPONENT NAME])
#
# Installs the library and its probe where the installed TARGET finds them.
#   DESTINATION          where TARGET is installed, if not where install(TARGETS) puts it by default.
#                        On Windows the two files go there.
#   LIBRARY_DESTINATION  where they go on Linux; by default LIBDIR/TARGET, since in LIBDIR itself
#                        they could become every program's loader.
function(clshim_bundle target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "DESTINATION;LIBRARY_DESTINATION;COMPONENT" "")
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "clshim_bundle: cannot take "
      ${given_UNPARSED_ARGUMENTS} ${given_KEYWORDS_MISSING_VALUES})
  endif()
  include(GNUInstallDirs)

  get_target_property(type ${target} TYPE)
  if(DEFINED given_DESTINATION)
    set(home "${given_DESTINATION}")
  elseif(type STREQUAL EXECUTABLE OR (WIN32 AND type STREQUAL SHARED_LIBRARY))
    set(home "${CMAKE_INSTALL_BINDIR}")
  else()
    set(home "${CMAKE_INSTALL_LIBDIR}")
  endif()

  if(WIN32)
    set(folder "${home}")
  else()
    set(folder "${CMAKE_INSTALL_LIBDIR}/${target}")
    if(DEFINED given_LIBRARY_DESTINATION)
      set(folder "${given_LIBRARY_DESTINATION}")
    endif()
    get_filename_component(from "${home}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
    get_filename_component(to "${folder}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH way "${from}" "${to}")
    # First, since RUNTIME_DEPENDENCIES puts a copy with no probe on the target's own path.
    get_property(others TARGET ${target} PROPERTY INSTALL_RPATH)
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH "$ORIGIN/${way}" ${others})
  endif()

  set(component)
  if(DEFINED given_COMPONENT)
    set(component COMPONENT "${given_COMPONENT}")
  endif()
  install(PROGRAMS $<TARGET_FILE:clshim::OpenCL> $<TARGET_FILE:clshim::probe>
    DESTINATION "${folder}" ${component})
endfunction()
