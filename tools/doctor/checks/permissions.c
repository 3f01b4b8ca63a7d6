/* Reports the device nodes and the folders of .icd files that this user may not open. */
#include "doctor/checks.h"

void check_permissions(struct arena *arena, struct doctor *doctor)
{
    problem_list found = {0};
    os_check_permissions(arena, &found);
    FOR_EACH (problem, found)
        add_finding(arena, doctor->listing, problem->code, problem->message, problem->fix);
}
