/* Ranks on one machine take turns by ticket, through memory that they share. */
#ifndef PT_TURNS_H
#define PT_TURNS_H

/* Every rank calls these two. Opening returns the lowest rank on this machine. */
unsigned pt_turns_open(void);
void pt_turns_close(void);

unsigned pt_ranks_on_machine(void);

/* From now on this rank takes turns with all that name the same rank, which is on this machine. */
void pt_turns_join(unsigned rank);

void pt_begin_turn(void);
void pt_end_turn(void);

#endif
