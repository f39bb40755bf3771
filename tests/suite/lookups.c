// Names, kinds and hints, and seeded property tests of the code that takes any input.
#include "random_line.h"
#include "shell.h"

#include <ctype.h>
#include <cuvet.h>
#include <limits.h>
#include <stdlib.h>

#define for_each_row(library, row) \
  for (cuvet_library library = CUVET_CUDART; library < CUVET_LIBRARY_COUNT; library++) \
    for (const cuvet_row_ *row = cuvet_lookup_table_(library).rows, \
                          *end = row + cuvet_lookup_table_(library).count; \
         row < end; row++)
#define NAME_OF(library, row) (cuvet_lookup_table_(library).names + (row)->name)

static int any_code(void) {
  return rand() % 3 ? rand() % 1100 - 80 : (int)((unsigned)rand() << 1 ^ (unsigned)rand());
}
static cuvet_library any_library(void) { return (cuvet_library)(rand() % 40 - 4); }

Test(lookups, known_values) {
  cr_expect_eq(CUVET_LIBRARY_COUNT, 1 + 29);
  expect_text(cuvet_name(CUVET_CUDART, 700), "cudaErrorIllegalAddress");
  expect_text(cuvet_name(CUVET_CUFFT, 12), "CUFFT_PARSE_ERROR"); // CUDA 13 dropped it
  expect_text(cuvet_name(CUVET_CUDNN, 3), "CUDNN_STATUS_BAD_PARAM");
  expect_text(cuvet_name(CUVET_CUDNN, 2000), "CUDNN_STATUS_BAD_PARAM");
  expect_text(cuvet_name(CUVET_CUDNN, 4003), "CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED");
  expect_text(cuvet_name(CUVET_NPP, -14), "NPP_STEP_ERROR");
  expect_text(cuvet_name(CUVET_OPENCL, -1), "CL_DEVICE_NOT_FOUND");
  expect_text(cuvet_name(CUVET_NCV, 13), "NCV_ALLOCATOR_BAD_ALLOC");
  expect_text(cuvet_name(CUVET_NPPST, 13), "NPPST_MEM_INTERNAL_ERROR");
  expect_text(cuvet_name(CUVET_CUDART, INT_MIN), "Unknown error code");
  expect_text(cuvet_library_name(CUVET_CUBLAS), "cuBLAS");
  expect_text(cuvet_hint(CUVET_CUDART, 0), "");
  for_each(marker, "ncclNumResults", "CU_FILE_IO_MAX_ERROR", "CLFFT_ENDSTATUS", "CL_BUILD_ERROR")
    cr_expect(!cuvet_find(marker, NULL, NULL));
}

Test(lookups, kinds) {
  static const struct {
    cuvet_library library;
    int code;
    cuvet_kind kind;
  } cases[] = {{CUVET_UNTYPED, 0, CUVET_KIND_OK},        {CUVET_UNTYPED, 2, CUVET_KIND_FAILED},
               {CUVET_NVPTXCOMPILER, 10, CUVET_KIND_OK}, {CUVET_NPP, 2, CUVET_KIND_WARNING},
               {CUVET_NCV, 28, CUVET_KIND_WARNING},      {CUVET_NPPST, 28, CUVET_KIND_FAILED},
               {CUVET_CUDART, 600, CUVET_KIND_PENDING},  {CUVET_NCCL, 7, CUVET_KIND_PENDING},
               {CUVET_CUDART, 35, CUVET_KIND_NO_DEVICE}, {CUVET_DRIVER, 2, CUVET_KIND_NO_MEMORY},
               {CUVET_CUDNN, 2, CUVET_KIND_NO_MEMORY},   {CUVET_CUBLAS, 8, CUVET_KIND_NO_FEATURE},
               {CUVET_CUDART, 209, CUVET_KIND_FAILED},   {CUVET_CUDNN, 3000, CUVET_KIND_FAILED},
               {CUVET_CUDART, 12345, CUVET_KIND_FAILED}};
  for (size_t i = 0; i < CUVET_COUNT_(cases); i++)
    cr_expect_eq(cuvet_classify(cases[i].library, cases[i].code), cases[i].kind, "case %zu", i);
}

Test(lookups, the_statuses_that_the_runtimes_header_calls_sticky_are_so) {
  const char *documented =
      succeeds(
          "awk '/^ *\\/\\*\\*/ {text = \"\"} {text = text $0; gsub(/[ *]+/, \" \", text)} $2 == \"=\" && $1 ~ /^cudaError/ && text ~ /must be terminated/ {print $3 + 0}' $(echo '#include <driver_types.h>' | cc -M -xc - | grep -o '[^ ]*/driver_types.h')")
          .out;
  cr_expect(count(documented, "\n") >= 10, "%s", documented);
  for (char *end; *documented; documented = end + 1) {
    const int code = (int)strtol(documented, &end, 10);
    cr_expect_eq(cuvet_classify(CUVET_CUDART, code), CUVET_KIND_STICKY, "%d", code);
    expect_has(cuvet_hint(CUVET_CUDART, code), "must restart");
  }
}

Test(lookups, no_hint_reads_as_another_status) {
  cuvet_mention mention;
  for_each_row(library, row) {
    const char *hint = cuvet_hint(library, row->code);
    if (strlen(hint) > 230 || (cuvet_read_next(hint, &mention) && mention.code &&
                               mention.kind != cuvet_classify(library, row->code)))
      cr_expect_fail("%s", hint);
  }
}

Test(lookups, the_statuses_that_people_meet_have_hints) {
  static const int codes[] = {13, 220, 500, 801, 906, 919, 999};
  for (size_t i = 0; i < CUVET_COUNT_(codes); i++)
    cr_expect(*cuvet_hint(CUVET_CUDART, codes[i]), "%d", codes[i]);
  for (int code = 2000; code < 6000; code++)
    if (*cuvet_name(CUVET_CUDNN, code) == 'C')
      cr_expect(*cuvet_hint(CUVET_CUDNN, code), "%d", code);
  for_each(variable, "CUDNN_LOGERR_DBG=1", "CUDNN_LOGLEVEL_DBG=2")
    expect_has(cuvet_hint(CUVET_CUDNN, 3), variable);
  expect_has(cuvet_hint(CUVET_NCCL, 1), "NCCL_DEBUG=INFO");
  for_each(cause, "registers", "arguments") expect_has(cuvet_hint(CUVET_CUDART, 701), cause);
}

static bool has_row(cuvet_library wanted, int code, const char *name) {
  for_each_row(library, row)
    if (library == wanted && row->code == code && !strcmp(NAME_OF(library, row), name)) return true;
  return false;
}

Test(lookups, every_name_is_found_as_a_whole_word_in_any_case) {
  srand(1);
  for_each_row(library, row) {
    char name[100], line[120];
    strcpy(name, NAME_OF(library, row));
    for (char *c = name; *c; c++) *c = (char)(rand() % 2 ? tolower(*c) : toupper(*c));
    cuvet_library found = CUVET_UNTYPED;
    int code = INT_MIN;
    sprintf(line, "\xff a.cu:3 (%s).", name);
    bool right = cuvet_find(line, &found, &code) && found == library &&
                 has_row(library, code, NAME_OF(library, row));
    sprintf(line, "x%s %s9", NAME_OF(library, row), "");
    right = right && !cuvet_find(line, &found, &code);
    sprintf(line, "%s_9", NAME_OF(library, row));
    if (!right || cuvet_find(line, &found, &code)) cr_expect_fail("%s", name);
  }
  int code;
  cr_expect(cuvet_find("CUDNN_STATUS_BAD_PARAM, cudaSuccess", NULL, &code) && code == 2000);
  cr_expect(cuvet_find("NPP_CONTEXT_MATCH_ERROR", NULL, &code) && code == -17);
  cr_expect(!cuvet_find(NULL, NULL, NULL) && !cuvet_find("", NULL, NULL));
}

Test(lookups, format_takes_any_code_and_any_buffer) {
  srand(2);
  int wrong = 0;
  for (int i = 0; i < 20000; i++) {
    const cuvet_library wanted = any_library();
    const int code = any_code();
    const char *name = NULL;
    for_each_row(library, row)
      if (!name && library == wanted && row->code == code) name = NAME_OF(library, row);
    char full[128];
    const int length = sprintf(full, "%s [Code = %d]", name ? name : "Unknown error code", code);
    const size_t size = (size_t)rand() % 90;
    char *buffer = size ? malloc(size) : NULL; // exact, so that ASan sees an overrun
    wrong += cuvet_format(buffer, size, wanted, code) != length;
    if (size && size <= (size_t)length) full[size - 1] = '\0';
    wrong += size && strcmp(buffer, full) != 0;
    wrong += !cuvet_hint(wanted, code) || !cuvet_library_name(wanted);
    free(buffer);
  }
  cr_expect_eq(wrong, 0);
}

Test(lookups, find_takes_any_text) {
  static const char *const pieces[] = {
      " ", "_", "cu", "cudaError", "ncclSuccess", "ncclSucces", "s", "\xe2", "%n", "\n", "0"};
  srand(3);
  int wrong = 0, hits = 0;
  for (int i = 0; i < 20000; i++) {
    char *line = random_line(pieces, CUVET_COUNT_(pieces));
    const bool found = cuvet_find(line, NULL, NULL); // before strtok cuts the line
    bool expected = false;
    for (char *word = strtok(line, " \xe2%\n"); word; word = strtok(NULL, " \xe2%\n"))
      expected |= !strcmp(word, "ncclSuccess");
    wrong += found != expected;
    hits += expected;
    free(line);
  }
  cr_expect(wrong == 0 && hits > 100, "%d wrong, %d hits", wrong, hits);
}

Test(lookups, a_report_never_outgrows_its_buffer) {
  srand(4);
  char filler[3000];
  memset(filler, 'x', sizeof filler);
  int wrong = 0;
  for (int i = 0; i < 2000; i++) {
    char *report = calloc(1, CUVET_TEXT_SIZE_);
    for (int n = rand() % 12; n >= 0; n--) {
      const size_t before = strlen(report), limit = 3 + (size_t)rand() % 1500,
                   length = (size_t)rand() % 3000;
      cuvet_append_(report, limit, "%.*s", (int)length, filler);
      const size_t added = strlen(report) - before;
      wrong += added > limit || (added < length && strcmp(report + strlen(report) - 3, "...") != 0);
    }
    cuvet_end_text_(report);
    wrong += strlen(report) >= 4096 || report[strlen(report) - 1] != '\n';
    free(report);
  }
  cr_expect_eq(wrong, 0);
}
