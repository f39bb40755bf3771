int first(int), second(int);
int main(void) {
  first(0);
  return second(1) != 0 || first(0) != 101;
}
