// Plain C for a GPU: each thread counts the Collatz steps of one number. entry.ll makes it a compute shader.
void kernel(const unsigned *numbers, unsigned *steps, unsigned thread) {
  unsigned count = 0;
  for (unsigned long long n = numbers[thread]; n > 1; ++count)
    n = n % 2 ? 3 * n + 1 : n / 2;
  steps[thread] = count;
}
