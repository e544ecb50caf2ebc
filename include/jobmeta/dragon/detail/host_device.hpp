// Marks a function as one that a CUDA kernel can call too. A header includes this after its other includes
// and undefines the macro at its end, so that the macro reaches no program. Hence there is no include guard.
#ifdef __CUDACC__
#define JOBMETA_HOST_DEVICE __host__ __device__
#else
#define JOBMETA_HOST_DEVICE
#endif
