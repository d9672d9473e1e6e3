/* Rewrites a turn, and says where each new word came from.
 *
 *   cc resolve.c -o resolve $(pkg-config --cflags --libs gecor)
 *   ./resolve "$(pkg-config --variable=model gecor)"
 */
#include <gecor.h>
#include <stdio.h>
#include <string.h>

static gecor_turn turn(gecor_role role, const char* text) {
  const gecor_turn made = {role, text, strlen(text)};
  return made;
}

static void print_result(const gecor_result* result) {
  printf("%s\n", result->text.data);
  printf("confidence %.2f%s\n", result->confidence, result->skipped ? ", skipped" : "");
  for (size_t i = 0; i < result->edit_count; ++i) {
    const gecor_edit* edit = &result->edits[i];
    printf("bytes %zu to %zu become \"%s\"", edit->start, edit->end, edit->text.data);
    if (edit->source) printf(", from turn %zu", edit->source->turn);
    printf("\n");
  }
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s MODEL (libgecor %s)\n", argv[0], gecor_version());
    return 2;
  }
  const gecor_turn history[] = {turn(GECOR_ROLE_USER, "What is the Shard?"),
                                turn(GECOR_ROLE_ASSISTANT, "A skyscraper in London.")};
  const char* utterance = "How tall is it?";

  gecor_model* model = NULL;
  gecor_workspace* workspace = NULL;
  const gecor_result* result = NULL;
  gecor_error error;
  gecor_status status = gecor_model_load_file(argv[1], &model, &error);
  if (status == GECOR_OK) status = gecor_workspace_create(&workspace, &error);
  if (status == GECOR_OK) {
    status = gecor_resolve(model, workspace, utterance, strlen(utterance), history, 2, NULL,
                           &result, &error);
  }

  if (status == GECOR_OK) {
    print_result(result);
  } else {
    fprintf(stderr, "%s: %s\n", gecor_status_name(status), error.message);
  }
  gecor_workspace_free(workspace);
  gecor_model_free(model);
  return status != GECOR_OK;
}
