int noise(void);
int main(void) { return !noise(); }
