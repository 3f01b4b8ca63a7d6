/* The mock driver's script: the file LIBRARY.mock, beside each copy of the library.
 *
 *   platform | device     starts one; the answers that follow are its own
 *   answer QUERY HEX      the bytes that an info query gives (QUERY in hex)
 *   custom                the device is listed only under CL_DEVICE_TYPE_CUSTOM
 *   adapter HEX           the LUID of the Direct3D adapter that the device shares with
 *   icd2 | half-icd2      cl_khr_icd 2.0, with nothing but the tags in the table; or only one tag
 *   omit NAME | omit *    leaves that slot NULL; or all but the ones that start-up needs
 *   point-back NAME       fills that slot with the loader's function
 *   platforms-error CODE  what clIcdGetPlatformIDsKHR returns
 *   on STAGE ACTION [N]   STAGE is load, platforms, devices or unload; for ACTION see actions.c
 *   journal PATH          appends "PROCESS LIBRARY STAGE" there at each stage
 *   if NAME LINE          LINE counts only if that variable is set */
#pragma once

#include "api/table.h"

enum { MOST_ITEMS = 1200, MOST_ANSWERS = 16 };

/* A platform or a device. */
struct item {
    const union cl_table *table;
    void *dispatch_data;
    struct item *platform; /* NULL for a platform */
    bool custom;
    char adapter[8];
    size_t answer_count;
    struct answer {
        cl_uint query;
        size_t size;
        const char *bytes;
    } answers[MOST_ANSWERS];
};

struct script {
    struct item items[MOST_ITEMS];
    size_t item_count;
    bool icd2, half_icd2, omit_most;
    bool omitted[SLOT_COUNT], points_back[SLOT_COUNT];
    cl_int platforms_error;
    const char *journal, *library;
    struct step {
        const char *stage, *action, *argument;
    } steps[MOST_ANSWERS];
    size_t step_count;
};

extern struct script script;

void script_read(void);
/* Writes the journal and runs the stage's actions. */
void script_reach(const char *stage);
/* A function of the process's loader. */
any_function loader_function(const char *name);
