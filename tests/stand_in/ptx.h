// A PTX module, decoded. Only the instructions that the project's kernels use are known.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
// Each opcode, and the modifiers that it may have. Any other would be ignored, so it is refused.
#define ROUNDING "rn rz rm rp ftz"
#define OPCODES(X) \
  X(abs, "ftz") X(add, ROUNDING) X(and, "") X(atom, "add cas inc global release sys") \
  X(bar, "sync") X(bfe, "") X(bfi, "") X(bra, "uni") X(call, "uni") X(copysign, "") \
  X(cvt, ROUNDING " rni rzi rmi rpi sat") X(cvta, "to const global local param") \
  X(div, ROUNDING " approx full") X(ex2, "approx ftz") X(exit, "") X(fma, ROUNDING " sat") \
  X(ld, "const global local param nc volatile v2 v4") X(lg2, "approx ftz") X(lop3, "") \
  X(mad, ROUNDING " lo hi wide") X(max, "ftz") X(membar, "sys") X(min, "ftz") X(mov, "") \
  X(mul, ROUNDING " lo hi wide") X(nanosleep, "") X(neg, "ftz") X(not, "") X(or, "") X(prmt, "") \
  X(rcp, ROUNDING " approx") X(rem, "") X(ret, "uni") X(rsqrt, "approx ftz") X(selp, "") \
  X(setp, "eq ne lt le gt ge equ neu ltu leu gtu geu nan num and or xor ftz") \
  X(shf, "l r wrap clamp") X(shfl, "sync bfly") X(shl, "") X(shr, "") X(sqrt, ROUNDING " approx") \
  X(st, "global local param volatile release sys v2 v4") X(sub, ROUNDING) \
  X(testp, "finite infinite number notanumber") X(trap, "") X(xor, "")
// The modifiers that change what an instruction does here.
#define MODIFIERS(X) \
  X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(nan) X(num) \
  X(and) X(or) X(xor) X(finite) X(infinite) X(number) X(hi) X(l) X(wrap) X(inc) X(add) \
  X(volatile) X(release) X(sys) X(rz) X(rm) X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(sat) X(ftz)
#define SPECIAL_REGISTERS(X) X(tid) X(ctaid) X(ntid) X(nctaid) X(gridid) X(clock) X(clock64) \
  X(dynamic_smem_size)
// clang-format on

#define AS_OPCODE(name, modifiers) OP_##name,
#define AS_MODIFIER(name) MOD_##name,
#define AS_SPECIAL(name) SPECIAL_##name,
typedef enum opcode { OPCODES(AS_OPCODE) } opcode;
enum { MODIFIERS(AS_MODIFIER) };
enum { SPECIAL_REGISTERS(AS_SPECIAL) };
#define HAS(instruction, modifier) ((instruction)->modifiers >> MOD_##modifier & 1)

enum { BFLOAT = 'B' };
typedef struct type {
  char sort; // b, s, u, f, BFLOAT, or p for a predicate
  unsigned bits;
} type;

// Its value is `offset` plus a base.
typedef struct operand {
  enum { CONSTANT, REGISTER, FRAME_ADDRESS, GLOBAL_ADDRESS, SPECIAL, NAME } base;
  unsigned index; // a frame's slot, or a special register
  uint64_t offset;
  size_t size;      // of a parameter or variable
  const char *name; // of a label or function
} operand;

typedef struct instruction {
  const char *name; // as written
  opcode opcode;
  uint64_t modifiers;
  type type, source_type;
  bool makes_pair;        // its type is f16x2 or bf16x2
  bool negates_predicate; // its last operand is !p
  bool is_guarded, runs_if;
  operand guard, operands[20]; // with vectors and argument lists laid flat
  unsigned count;
  unsigned results; // how many operands stand before the first comma that is in no brackets
} instruction;

enum { MOST_ALIGNMENT = 128 };

// Registers, parameters and locals all lie in a frame of 64-bit slots.
typedef struct function {
  const char *name;
  operand result, parameters[64];
  unsigned parameter_count, slots, length;
  instruction *code;
  struct function *next;
} function;

typedef struct symbol {
  const char *name;
  unsigned range; // of a name such as %r<9>
  operand operand;
  struct symbol *next;
} symbol;

// A place in a module's image that holds the address of one of its globals, or a byte of that.
typedef struct relocation {
  size_t at, size;
  uint64_t target;
  unsigned shift;
  struct relocation *next;
} relocation;

typedef struct module {
  unsigned target; // 80 for sm_80
  function *functions;
  symbol *globals;
  unsigned char *image; // the globals' first values
  size_t size;
  relocation *relocations;
} module;

void parse_ptx(module *into, const char *text); // more text for a module links it, as -rdc does
const function *find_function(const module *in, const char *name);
const operand *find_global(const module *in, const char *name);

// Says which rule was broken, and under which seed.
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);
