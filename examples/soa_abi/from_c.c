// Calls the host symbol.

#include <stdint.h>
#include <stdio.h>

void addsub(int32_t* r1, float* r2, int32_t x, int32_t y);

int main(void) {
  int32_t sum = 0;
  float difference = 0;
  addsub(&sum, &difference, 3, 10);
  printf("3 + 10 = %d, 3 - 10 = %g\n", sum, difference);
  return sum == 13 && difference == -7 ? 0 : 1;
}
