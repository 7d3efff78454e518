/* Running posefield-import. */
#ifndef PF_FORMATS_IMPORT_PROCESS_H
#define PF_FORMATS_IMPORT_PROCESS_H

#include "formats/format.h"

/* Collects all that the program writes. The caller frees `answer`, even after a failure. */
pf_status pf_import_run(const pf_source *source, pf_text *answer, pf_error *error);

#endif
