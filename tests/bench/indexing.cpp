// Prints the nanoseconds that each element of a gather takes on the host, for a table that fits the
// first cache and one that fits none.
#include <cuvet.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

using floats = std::vector<float>;
using ints = std::vector<int>;
#define GATHER(name) \
  __attribute__((noinline)) static void name(const floats &x, const ints &at, floats &y)

GATHER(unchecked) {
  for (size_t i = 0; i < at.size(); i++) y[i] = x[at[i]];
}
GATHER(with_at) {
  for (size_t i = 0; i < at.size(); i++) y[i] = x.at(at[i]);
}
GATHER(with_index) {
  CUVET_BOUNDS(bounds);
  for (size_t i = 0; i < at.size(); i++) y[i] = x[CUVET_INDEX(bounds, at[i], x.size())];
}

int main() {
  for (const unsigned size : {1U << 10, 1U << 26}) {
    std::mt19937 random(1);
    floats x(size, 1), y(std::min(size * 2, 1U << 20));
    ints at(y.size());
    for (int &each : at) each = static_cast<int>(random() % size);
    const auto time = [&](const char *form, decltype(unchecked) *gather) {
      std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
      for (size_t round = 0; round < (30U << 20) / at.size(); round++) {
        const auto start = std::chrono::steady_clock::now();
        gather(x, at, y);
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
      }
      printf("%s, %u KiB\t%.2f\n", form, size / 256, best.count() / static_cast<double>(at.size()));
    };
    time("no check", unchecked), time("`std::vector::at`", with_at),
        time("`CUVET_INDEX`", with_index);
  }
}
