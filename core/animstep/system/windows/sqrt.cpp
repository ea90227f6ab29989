// MinGW's sqrt works on the x87 and so rounds twice, which now and then gives another last bit than IEEE 754's. An
// optimising compiler never calls it, and the linker's --wrap sends the calls of a build without optimisation here.
#ifdef __MINGW32__

#include <emmintrin.h>

extern "C" double __wrap_sqrt(double value) { return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(value))); }

#endif
