#pragma once

#define CLSHIM_VERSION "0.4.0"
