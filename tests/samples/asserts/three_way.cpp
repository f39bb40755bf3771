#include <cuvet.h>

#include <string_view>
#include <string>
#if __cplusplus >= 202002L
#include <compare>
#endif

static std::string name() { return "NVIDIA H100, in a name too long to lie inside the string"; }
static std::string_view vendor(const std::string &name) {
  return std::string_view(name).substr(0, 6);
}

int main(int argc, char **) {
  CUVET_REQUIRE_CMP(vendor(name()), ==, "NVIDIA");
#if __cplusplus >= 202002L
  CUVET_REQUIRE_CMP(argc <=> 5, <, 0);
  CUVET_REQUIRE_CMP(0, <, 2.5 <=> argc);
  CUVET_REQUIRE_CMP(argc <=> 5, >, 0);
#endif
  return argc;
}
