#include "system/terminal.h"

#include <windows.h>

/* _isatty is not used, because it treats NUL as a terminal. */
bool terminal_is_attended(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) &&
           GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode);
}
