#include <cuvet.h>

int main() { cuvet_watch(); }
