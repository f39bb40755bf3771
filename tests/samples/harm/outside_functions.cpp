// Checks in no function at all, and each sort of name function.
#include <cuvet.h>

enum mine { fine };
enum other { good };
const char *plain(mine);
const char *overloaded(mine);
const char *overloaded(other);
template <class Status> const char *generic(Status);
struct namer {
  const char *operator()(int) const;
};

extern const bool is_ready = CUVET_OK(CUVET_AS(CUVET_NCCL, 0));
extern const bool are_named =
    CUVET_OK(CUVET_NAMED(plain, fine)) && CUVET_OK(CUVET_NAMED(overloaded, good)) &&
    CUVET_OK(CUVET_NAMED(generic, fine)) && CUVET_OK(CUVET_NAMED(namer(), 0));
struct member {
  bool is_set = CUVET_CHECK_EXCEPT(1, CUVET_NAMED(plain, fine));
};
CUVET_GUARD(global_guard, nullptr);
