/* Stands for DXC's library. Its compiler prints the arguments that reach it, and fails. */
#include <stdio.h>
#include <wchar.h>

static int fail(void) { return (int)0x80004005; }
static unsigned long count(void) { return 1; }

static int compile(void *self, const void *source, const wchar_t **arguments, unsigned argumentCount) {
  printf("other compiler:");
  for (unsigned index = 0; index < argumentCount; ++index)
    printf(" %ls", arguments[index]);
  puts("");
  return fail();
}

static void *methods[] = {fail, count, count, compile};
static void **compiler = methods;

int DxcCreateInstance(const void *classId, const void *id, void **object) {
  *object = &compiler;
  return 0;
}
