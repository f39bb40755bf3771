// Says what a status means, in each library that has it.
//
//   explain 700          explain 0x2bc          explain cublas_status_alloc_failed
//   explain 'RuntimeError: CUDA error: an illegal memory access was encountered'
//   explain < job.log
#define _GNU_SOURCE
#include <cuvet.h>

#include <cuda_runtime_api.h>
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_known(cuvet_library library, int code) {
  return strcmp(cuvet_name(library, code), "Unknown error code") != 0;
}

static int explained_count, has_failure_without_status;

// Explains a status once, however often a log has it.
static void explain(cuvet_library library, int code) {
  static const char *const kinds[] = {
      [CUVET_KIND_OK] = "success",          [CUVET_KIND_WARNING] = "a warning",
      [CUVET_KIND_PENDING] = "pending",     [CUVET_KIND_NO_DEVICE] = "no usable device",
      [CUVET_KIND_NO_MEMORY] = "no memory", [CUVET_KIND_NO_FEATURE] = "the hardware lacks it",
      [CUVET_KIND_STICKY] = "sticky",       [CUVET_KIND_FAILED] = "a failure"};
  static char explained[CUVET_LIBRARY_COUNT][1 << 16]; // every known code fits 16 bits
  if (!is_known(library, code) || explained[library][code & 0xffff]) return;
  explained[library][code & 0xffff] = 1;
  explained_count++;
  char status[128];
  cuvet_format(status, sizeof status, library, code);
  printf("%s: %s, %s\n", cuvet_library_name(library), status, kinds[cuvet_classify(library, code)]);
  if (*cuvet_hint(library, code)) printf("  hint: %s\n", cuvet_hint(library, code));
}

// Lowers the letters, and leaves one space between words.
static char *normalize(char *text) {
  char *to = text;
  for (const char *from = text; *from; from++)
    if (!isspace((unsigned char)*from)) *to++ = (char)tolower((unsigned char)*from);
    else if (to > text && to[-1] != ' ') *to++ = ' ';
  if (to > text && to[-1] == ' ') to--;
  *to = '\0';
  return text;
}

// The runtime's own descriptions, for the statuses that the kit has no words for.
static struct description {
  const char *words;
  int code, is_short;
} descriptions[1000];
static size_t description_count;

static void load_descriptions(void) {
  static char words[1 << 16];
  char *next = words;
  for (int code = 1; code < 1000; code++) {
    if (!is_known(CUVET_CUDART, code)) continue;
    snprintf(next, 200, "%s", cudaGetErrorString((cudaError_t)code));
    int spaces = 0;
    for (const char *at = normalize(next); *at; at++) spaces += *at == ' ';
    descriptions[description_count++] = (struct description){next, code, spaces < 3};
    next += strlen(next) + 1;
  }
}

// The status whose description the line holds, or 0. One may hold another, and the longest wins.
// Any program may say "file not found", so a short one needs CUDA before it, or the line to itself.
static int described_in(const char *line) {
  const char *cuda = strstr(line, "cuda");
  while (cuda && cuda[4] == '/') cuda = strstr(cuda + 1, "cuda"); // a folder
  const struct description *best = NULL;
  for (const struct description *each = descriptions; each < descriptions + description_count;
       each++) {
    const char *const searched = each->is_short ? cuda : line;
    if (strcmp(line, each->words) != 0 && !(searched && strstr(searched, each->words))) continue;
    if (!best || strlen(each->words) > strlen(best->words)) best = each;
  }
  return best ? best->code : 0;
}

// The kit knows "operation not supported", which is also the start of a longer description.
static int is_part_of(cuvet_mention mention, int described) {
  cuvet_mention part;
  return described && cuvet_read_next(cudaGetErrorString((cudaError_t)described), &part) &&
         part.library == mention.library && part.code == mention.code;
}

static void explain_line(char *line) {
  const int described = described_in(normalize(line));
  int has_status = 0;
  cuvet_mention mention;
  for (const char *rest = line; (rest = cuvet_read_next(rest, &mention));) {
    if (!mention.library) has_failure_without_status = 1;
    if (!mention.code || is_part_of(mention, described)) continue;
    explain(mention.library, mention.code);
    has_status = 1;
  }
  // Beside a name, the runtime's words only repeat it. A sticky error is the likelier cause.
  if (described && (!has_status || cuvet_classify(CUVET_CUDART, described) == CUVET_KIND_STICKY))
    explain(CUVET_CUDART, described);
}

// A number or a name that is the whole input. In a log, neither a bare number nor a success counts.
static int explain_word(const char *input) {
  char word[80], more, *end;
  cuvet_library library;
  int code;
  if (sscanf(input, "%79s %c", word, &more) != 1) return 0;
  const long long number = strtoll(word, &end, strcasestr(word, "0x") ? 16 : 10);
  if (!*end && number >= INT_MIN && number <= UINT_MAX)
    for (library = 0; library < CUVET_LIBRARY_COUNT; library++) explain(library, (int)number);
  else if (cuvet_find(word, &library, &code) && !strcasecmp(word, cuvet_name(library, code)))
    explain(library, code);
  return explained_count;
}

int main(int argc, char **argv) {
  char *text, block[4096];
  size_t size;
  FILE *input = open_memstream(&text, &size);
  for (int i = 1; i < argc; i++) fprintf(input, "%s ", argv[i]); // an unquoted line comes as words
  for (size_t got; argc == 1 && (got = fread(block, 1, sizeof block, stdin));)
    fwrite(block, 1, got, input);
  fclose(input);

  load_descriptions();
  if (!explain_word(text))
    for (char *line = text, *end; line < text + size; line = end + 1) { // a log may hold NULs
      end = line + strcspn(line, "\r\n");
      *end = '\0';
      explain_line(line);
    }
  free(text);
  if (explained_count) return 0;
  fputs(has_failure_without_status
            ? "explain: this tells of a failure, but does not give its status\n"
            : "explain: found no name, description or number of a known status\n",
        stderr);
  return 1;
}
