/* GECOR rewrites a conversational turn so that it stands on its own.
 *
 * Text is UTF-8 with a size in bytes. It needs no terminator, and may hold NUL and invalid bytes.
 * Offsets count bytes. The library keeps no pointer that it is given and has no global state. It
 * never aborts, prints or opens a connection.
 */
#ifndef GECOR_H
#define GECOR_H

#include <stddef.h>

#if defined(__GNUC__)
#define GECOR_API __attribute__((visibility("default")))
#else
#define GECOR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The release, such as "0.1.0". The string is static. */
GECOR_API const char* gecor_version(void);

/* Errors */

typedef enum gecor_status {
  GECOR_OK = 0,
  GECOR_ERROR_MODEL = 1,  /* The model is missing, damaged, too large or from a newer release. */
  GECOR_ERROR_INPUT = 2,  /* An argument, a turn or an option cannot be used. */
  GECOR_ERROR_MEMORY = 3, /* An allocation failed. Every handle is still usable. */
  GECOR_ERROR_OTHER = 4   /* GECOR_ISA names an instruction set that the CPU lacks, for example. */
} gecor_status;

/* A function that returns a status writes the cause here: one line, or "" on success. The caller
 * owns it, and may pass NULL instead. */
typedef struct gecor_error {
  char message[256];
} gecor_error;

/* A few words for a status, such as "out of memory". The string is static. */
GECOR_API const char* gecor_status_name(gecor_status status);

/* Models */

/* A model never changes, so any number of threads may use one at once. */
typedef struct gecor_model gecor_model;

/* Both set `*model` to a model that the caller must free, or to NULL on failure. The model has its
 * own copy of the bytes, of which there may be up to 1 GiB. */
GECOR_API gecor_status gecor_model_load_file(const char* path, gecor_model** model,
                                             gecor_error* error);
GECOR_API gecor_status gecor_model_load_memory(const void* bytes, size_t size, gecor_model** model,
                                               gecor_error* error);

/* No call may be using the model. Results outlive it. NULL is allowed. */
GECOR_API void gecor_model_free(gecor_model* model);

/* Such as "span" and "avx2". The model owns the strings. A NULL model gives "". */
GECOR_API const char* gecor_model_architecture(const gecor_model* model);
GECOR_API const char* gecor_model_instruction_set(const gecor_model* model);

/* Workspaces */

/* The memory for resolving with any model, and the latest result. One thread may use it at a time.
 * It grows to fit, and then allocates no more. */
typedef struct gecor_workspace gecor_workspace;

/* Sets `*workspace` to a workspace that the caller must free, or to NULL on failure. */
GECOR_API gecor_status gecor_workspace_create(gecor_workspace** workspace, gecor_error* error);

/* Frees its result too. NULL is allowed. */
GECOR_API void gecor_workspace_free(gecor_workspace* workspace);

/* Requests */

typedef enum gecor_role {
  GECOR_ROLE_USER = 0,
  GECOR_ROLE_ASSISTANT = 1,
  GECOR_ROLE_OTHER = 2 /* System and tool messages, which are passed over. */
} gecor_role;

typedef struct gecor_turn {
  int role;         /* a gecor_role */
  const char* text; /* may be NULL if `size` is 0 */
  size_t size;
} gecor_turn;

typedef enum gecor_only {
  GECOR_ONLY_NONE = 0,        /* Makes edits of every kind. */
  GECOR_ONLY_REFERENCES = 1,  /* Adds and replaces, but removes no disfluency. */
  GECOR_ONLY_DISFLUENCIES = 2 /* Only deletes, and takes nothing from the history. */
} gecor_only;

/* Later releases may add fields at the end. Start from gecor_options_init. */
typedef struct gecor_options {
  size_t size;          /* of this struct, as the caller was compiled */
  int beam;             /* hypotheses to keep, from 1 (greedy) to 100 */
  int alternatives;     /* other answers to return, from 0 to 20 */
  float min_confidence; /* from 0 to 1; under it, the turn comes back unchanged and skipped */
  int terms;            /* 1 asks for a weighted query for a keyword search */
  int only;             /* a gecor_only */
} gecor_options;

/* Fills `options` with the model's defaults. `size` is `sizeof(gecor_options)`. */
GECOR_API gecor_status gecor_options_init(const gecor_model* model, gecor_options* options,
                                          size_t size, gecor_error* error);

/* Results */

/* `data` is never NULL, and `data[size]` is NUL. */
typedef struct gecor_text {
  const char* data;
  size_t size;
} gecor_text;

/* Where an edit's words were copied from. */
typedef struct gecor_source {
  size_t turn; /* an index into the history; its length means the utterance */
  size_t start, end;
} gecor_source;

/* Replaces the utterance's bytes from `start` up to `end` with `text`. */
typedef struct gecor_edit {
  size_t start, end;
  gecor_text text;
  const gecor_source* source; /* NULL for a deletion or a generated word */
} gecor_edit;

typedef struct gecor_alternative {
  gecor_text text;
  float confidence;
} gecor_alternative;

typedef struct gecor_term {
  gecor_text text;
  float weight; /* over 0, and up to 1 */
} gecor_term;

/* Why a turn came back as it was. Later releases may add reasons. */
typedef enum gecor_skipped {
  GECOR_NOT_SKIPPED = 0,
  GECOR_SKIPPED_LOW_CONFIDENCE = 1,
  GECOR_SKIPPED_TOO_LONG = 2
} gecor_skipped;

/* Later releases may add fields at the end. */
typedef struct gecor_result {
  gecor_text text;
  int changed;             /* 0 or 1 */
  float confidence;        /* from 0 to 1: the chance that the model's best answer is right */
  int skipped;             /* a gecor_skipped */
  const gecor_edit* edits; /* from left to right, without overlap */
  size_t edit_count;
  const gecor_alternative* alternatives; /* best first */
  size_t alternative_count;
  const gecor_term* terms; /* the turn's words, then the history's from the heaviest */
  size_t term_count;
} gecor_result;

/* Rewrites `utterance`, of up to 1 MiB. `history` runs oldest first and may have any length; it may
 * be NULL if it is empty. NULL `options` are the model's defaults.
 *
 * Sets `*result`, to NULL on failure. The workspace owns the result and all that it points to. It
 * lasts until the workspace is freed or its next gecor_resolve returns, so its text may be part of
 * that call's input. */
GECOR_API gecor_status gecor_resolve(const gecor_model* model, gecor_workspace* workspace,
                                     const char* utterance, size_t utterance_size,
                                     const gecor_turn* history, size_t history_count,
                                     const gecor_options* options, const gecor_result** result,
                                     gecor_error* error);

#ifdef __cplusplus
}
#endif

#endif /* GECOR_H */
