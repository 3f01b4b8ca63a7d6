#pragma once

#define CLSHIM_VERSION "0.1.0"
