// A comma whose right side converts to anything, as JSON values do.
#include <cuvet.h>

struct value {
  template <class Type> operator Type() const;
  value &operator=(int);
};

void assign(int &i, value &v) { i = 0, v = 1; }
