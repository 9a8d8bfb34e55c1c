/* What the answer is. Written for plainness, and sharing no code with the kernels or baselines. */
#ifndef PT_ORACLE_H
#define PT_ORACLE_H

#include "routine.h"

/* Fills the operands' outputs, which must not be their inputs. Any text of the user's must have
 * been evaluated: see oracle_text.h. */
bool pt_oracle_solve(const pt_operands *operands, pt_error *error);

typedef enum pt_strictness {
    PT_EXACT,        /* the same bits, except that one NaN is as good as another in arithmetic */
    PT_BLOCKED_SUMS, /* floats may round, within the bounds that docs/semantics.md states */
    PT_ANY_ORDER,    /* floats may round as much as any order of operations can */
    PT_ANY_TIES,     /* values of equal keys may stand in any order */
} pt_strictness;

/* Compares `got` with `expected`, which pt_oracle_solve filled. Returns NULL if they agree, and
 * otherwise the first difference, for the caller to free. */
char *pt_oracle_judge(const pt_operands *expected, const pt_operands *got,
                      pt_strictness strictness);

/* Whether there is a value that decides a reduce wherever it stands, and that value. */
bool pt_oracle_needle(const pt_problem *problem, uint64_t *needle);

/* Elements in the output: where it shrinks, those kept. */
size_t pt_output_count(const pt_operands *operands);

#endif
