/* dxkiln's C interface: compile, validate, list, reflect and run shaders in memory.
 *
 * Any number of threads may call at once, each with a stack of 8 MB for the most deeply nested input.
 * The library never prints, writes a file or ends the process. All text is UTF-8. */
#ifndef DXKILN_DXKILN_H
#define DXKILN_DXKILN_H

#include <stddef.h>

#if defined(_WIN32) && defined(DXKILN_EXPORTS)
#define DXKILN_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define DXKILN_API __attribute__((visibility("default")))
#else
#define DXKILN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

typedef struct dxkiln_bytes {
  const void *data;
  size_t size;
} dxkiln_bytes;

/* The numbers are the command line's exit statuses. */
typedef enum dxkiln_status { DXKILN_DONE = 0, DXKILN_FAILED = 1, DXKILN_WRONG_CALL = 2 } dxkiln_status;

/* What a call has made. It is never null, and must be given to dxkiln_free. */
typedef struct dxkiln_result dxkiln_result;

/* Returns nonzero and sets `contents` if the file exists. The bytes are copied before the next call, and may end in
 * NULs. It runs on the compiling thread, for the input and then for each place where an #include looks. */
typedef int (*dxkiln_read_file)(void *user, const char *path, dxkiln_bytes *contents);

/* Takes the command line's words, without the program's name. Files come from `read_file`, or from disk if that is
 * null. The output is the container; with -P it is the preprocessed source, and with -M the Make rule. */
DXKILN_API dxkiln_result *dxkiln_compile(const char *const *arguments, size_t count, dxkiln_read_file read_file,
                                         void *user);

/* Checks any compiler's container. The output is that container, signed. */
DXKILN_API dxkiln_result *dxkiln_validate(dxkiln_bytes container);

/* The output is the text of `dxkiln dis`. */
DXKILN_API dxkiln_result *dxkiln_disassemble(dxkiln_bytes container);

/* The output is the JSON of `dxkiln reflect`. */
DXKILN_API dxkiln_result *dxkiln_reflect(dxkiln_bytes container);

/* Runs a pipeline, given as YAML, on the calling thread. The output is the buffers, as `dxkiln run` prints them. */
DXKILN_API dxkiln_result *dxkiln_run(dxkiln_bytes pipeline, const dxkiln_bytes *containers, size_t count);

DXKILN_API dxkiln_status dxkiln_get_status(const dxkiln_result *result);

/* Warnings and errors, as the command line prints them. */
DXKILN_API const char *dxkiln_get_diagnostics(const dxkiln_result *result);

/* Empty after a failure. A NUL follows the bytes, which last until dxkiln_free. */
DXKILN_API dxkiln_bytes dxkiln_get_output(const dxkiln_result *result);

/* What the command line would have written to `path`, the value of an option such as -Fre or -MF.
 * `data` is null if there is no such output. */
DXKILN_API dxkiln_bytes dxkiln_get_named_output(const dxkiln_result *result, const char *path);

/* Takes null too. */
DXKILN_API void dxkiln_free(dxkiln_result *result);

/* Such as "0.1.0". */
DXKILN_API const char *dxkiln_version(void);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
