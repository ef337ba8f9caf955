#pragma once

// TESSERA_VECTORISED compiles a function twice, for any x86-64 and for AVX2, and picks one when the program starts.
// ThreadSanitizer cannot run code that early. What such a function calls is compiled twice only if it is inlined.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define TESSERA_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define TESSERA_VECTORISED
#endif

#define TESSERA_INLINED __attribute__((always_inline)) inline

// Goes before a loop in which no turn reads what another writes.
#ifdef __clang__
#define TESSERA_INDEPENDENT
#else
#define TESSERA_INDEPENDENT _Pragma("GCC ivdep")
#endif
