#pragma once

// An #error would be followed by hundreds of others. A missing file stops the compiler at once.
#if __cplusplus < 202002L
#include "jobmeta needs C++20: compile with -std=c++20 or later, which takes GCC 11 or clang 14"
#endif
