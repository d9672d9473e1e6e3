#define GECOR_DOT_PRODUCTS
#include "kernels/avx512.cpp"
