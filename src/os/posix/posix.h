/* Shared by the files of this folder, and by the tools' own. */
#pragma once

#include "os/files.h"

#include <link.h>
#include <signal.h>

#define PCI_DEVICES "/sys/bus/pci/devices"
enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 };

/* Where the child finds the pipe for its reply. */
enum { REPLY_DESCRIPTOR = 3 };
enum { KERNEL_FILE_KIB = 8192 }; /* ample for a command line */

/* The start and end of this library or executable in memory, from the linker. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char own_end[] __asm__("_end") __attribute__((visibility("hidden")));

/* After a failed call: a lack of memory must not pass for a lack of files. */
void check_out_of_memory(struct arena *arena);
/* Those that terminals and schedulers send to every process of a job. A child has them blocked. */
sigset_t job_signals(void);
/* The shared library of this process's sanitizer, which a driver may need; or NULL. */
const char *sanitizer_runtime(struct arena *arena);
/* Unsorted, as readdir gives them. */
string_list names_in_folder(struct arena *arena, const char *folder);
/* As exec takes them: ending in NULL. */
char **as_vector(struct arena *arena, string_list words);
/* A file in /proc or /sys, trimmed; or "". */
char *read_kernel_file(struct arena *arena, const char *path);
/* The strings of a file in /proc that has a NUL after each. */
string_list strings_in(struct arena *arena, struct file_bytes file);
/* Where a link such as /proc/self/exe leads; or NULL. */
const char *read_proc_link(struct arena *arena, const char *link);
/* The number after a label, in the text of a file in /proc; or 0. */
uint32_t number_after(const char *text, const char *label);
/* A file such as "vendor" in a PCI device's folder, or 0. */
uint32_t read_pci_number(struct arena *arena, const char *folder, const char *name);
/* The device nodes through which drivers reach GPUs. */
string_list gpu_nodes(struct arena *arena);
/* $variable/name, or $HOME/fallback/name, as the XDG specification has it; or NULL. */
const char *xdg_path(struct arena *arena, const char *variable, const char *fallback,
                     const char *name);
