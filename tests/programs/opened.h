/* Opening the loader at run time, as hashcat and OpenCV do. */
#pragma once

#include "base/function.h"

#ifdef _WIN32
#include "../windows/fake.h"
#define open_library(name) ((void *)fake_system_install(LoadLibraryA(name)))
#define find_function(library, name) ((any_function)GetProcAddress(library, name))
#define close_library(library) FreeLibrary(library)
#else
#include <dlfcn.h>
#define open_library(name) dlopen(name, RTLD_NOW)
#define find_function(library, name) function_from(dlsym(library, name))
#define close_library(library) dlclose(library)
#endif
