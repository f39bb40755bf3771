const char *f(float *x, int n) {
  while (n--) x[n] *= 1.1f;
  return "text";
}
