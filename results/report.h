/* One self-contained HTML page about any number of runs. */
#ifndef PT_REPORT_H
#define PT_REPORT_H

#include "study.h"
#include "text.h"

/* `runs` are checked result files, each with its name under "file". The caller frees the page. */
char *pt_write_report(const json_t *runs, const char *title);

/* ---- For the sections ---- */

/* The first few figures are shown, more are folded away, and the rest are only counted. */
typedef struct pt_gallery {
    pt_text text;
    size_t count;
} pt_gallery;

/* If this returns true, the caller writes the figure and closes it. `size` may be 0 for none. */
bool pt_open_figure(pt_gallery *gallery, const char *title, size_t size, const char *subtitle);
void pt_close_figure(pt_gallery *gallery);

void pt_write_cluster(pt_text *out, const pt_study *study);

/* Each adds its figures. */
void pt_figures_of_sizes(pt_gallery *gallery, const pt_study *study);
void pt_figures_of_devices(pt_gallery *gallery, const pt_study *study);
void pt_figures_of_variants(pt_gallery *gallery, const pt_study *study);
void pt_figures_of_parameters(pt_gallery *gallery, const pt_study *study);
void pt_figures_of_portability(pt_gallery *gallery, const pt_study *study);
void pt_figures_of_history(pt_gallery *gallery, const pt_study *study);

#endif
