#include <cuvet.h>
void launch_elsewhere(void), wait_elsewhere(void);
int main(void) {
  if (cuvet_watch()) launch_elsewhere(), wait_elsewhere();
}
