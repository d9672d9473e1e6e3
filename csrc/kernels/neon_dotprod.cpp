#define GECOR_DOT_PRODUCTS
#include "kernels/neon.cpp"
