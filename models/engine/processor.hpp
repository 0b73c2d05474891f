// Marks a hot function that is compiled twice: for any x86-64, and for those since about 2015. The
// best version for the host is chosen when the program starts. Both give the same results.
// It must let no exception out: after link-time optimization by GCC 12, nobody could catch it.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define WAFERSIM_FOR_EACH_PROCESSOR [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define WAFERSIM_FOR_EACH_PROCESSOR
#endif
