/* Helpers for the POSIX code of the library and the tools. */
#pragma once

#include "os/files.h"

#include <link.h>
#include <signal.h>

#define PCI_DEVICES "/sys/bus/pci/devices"
enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12 };

/* The descriptor on which the child writes its reply. */
enum { REPLY_DESCRIPTOR = 3 };
enum { KERNEL_FILE_KIB = 8192 }; /* large enough for any command line */

/* The start and end of this library or executable in memory, which the linker defines. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char own_end[] __asm__("_end") __attribute__((visibility("hidden")));

/* Leaves through arena_exhausted if the last call failed with ENOMEM. Otherwise a lack of memory
 * would look like a missing file. */
void check_out_of_memory(struct arena *arena);
/* Returns the signals that terminals and schedulers send to every process of a job. A child starts
 * with them blocked. */
sigset_t job_signals(void);
/* Returns the path of this process's shared sanitizer runtime, which a driver may need, or NULL. */
const char *sanitizer_runtime(struct arena *arena);
/* Returns the names in a folder in the order of readdir. */
string_list names_in_folder(struct arena *arena, const char *folder);
/* Returns a NULL-terminated array, as exec takes it. */
char **as_vector(struct arena *arena, string_list words);
/* Returns the trimmed text of a file in /proc or /sys, or "" if it cannot be read. */
char *read_kernel_file(struct arena *arena, const char *path);
/* Returns the letter for the state of a process or thread, given its folder in /proc, or 0. */
char task_state(struct arena *arena, const char *folder);
/* Splits a file in /proc that consists of NUL-terminated strings. */
string_list strings_in(struct arena *arena, struct file_bytes file);
/* Returns the target of a link such as /proc/self/exe, or NULL. */
const char *read_proc_link(struct arena *arena, const char *link);
/* Returns the decimal number that follows the label in the text, or 0. */
uint32_t number_after(const char *text, const char *label);
/* Returns the number in a file such as "vendor" in a PCI device's sysfs folder, or 0. */
uint32_t read_pci_number(struct arena *arena, const char *folder, const char *name);
/* Returns the paths of the device nodes through which drivers reach GPUs. */
string_list gpu_nodes(struct arena *arena);
/* Returns $variable/name, or else $HOME/fallback/name, as the XDG specification says. Returns NULL
 * if neither is usable. */
const char *xdg_path(struct arena *arena, const char *variable, const char *fallback,
                     const char *name);
