#define GECOR_DOT_PRODUCTS
#include "kernels/avx2.cpp"
