/* Text files that are UTF-16 in whole or in part. Windows PowerShell's > writes that encoding, and
 * its >> adds lines in it to a file of any encoding. */
#pragma once

#include "base/text.h"

/* Returns a copy in which each UTF-16 line is converted to UTF-8. All other bytes are unchanged. */
struct buffer utf16_lines_to_utf8(struct arena *arena, const char *bytes, size_t size);
