/* The grid stage of cuda/argmin.cuh over two launches, for every choice of 1 to 4 blocks, of how many are
 * resident at once, and of each block's key. A switch puts one classic mistake in its place:
 *
 *   SEPARATE_WRITES  the minimum and its row are written one after the other
 *   BLOCK_BARRIER    block 0 publishes after a barrier that joins only its own threads
 *   SPIN_WAIT        blocks wait for each other, and hold their place while they do
 *   RESET_INSIDE     thread 0 of block 0 resets the slot as it starts
 */

#define MOST_BLOCKS 4
#define NO_KEY 2 /* Keys are 0, 1, and this one, which never wins. */
#define ENTRY(key, row) ((key) * MOST_BLOCKS + (row))
#define KEY_IN(entry) ((entry) / MOST_BLOCKS)
#define NONE ENTRY(NO_KEY, MOST_BLOCKS - 1)
#define EMPTY 255

byte blocks;
byte offer[MOST_BLOCKS]; /* What each block's own reduction gave. */
bool is_waiting[MOST_BLOCKS];
byte ended;
byte publishers;

byte best = NONE; /* The slot. */
byte finished_blocks;
byte mailbox = EMPTY;

inline publish() {
  finished_blocks = 0;
#ifdef RESET_INSIDE
  result = best;
#else
  atomic { result = best; best = NONE }
#endif
  atomic { mailbox = result; publishers++ }
}

/* Thread 0 of a block. Each atomic {} is one atomic instruction. */
inline grid_min() {
#ifdef RESET_INSIDE
  if :: block == 0 -> best = NONE :: else fi;
#endif

#ifdef SEPARATE_WRITES
  atomic {
    is_better = offer[block] < best;
    if :: is_better -> best = ENTRY(KEY_IN(offer[block]), best % MOST_BLOCKS) :: else fi
  }
  if :: is_better -> best = ENTRY(KEY_IN(best), block) :: else fi;
#else
  atomic { if :: offer[block] < best -> best = offer[block] :: else fi }
#endif

#if defined(BLOCK_BARRIER)
  publishes = block == 0;
#elif defined(SPIN_WAIT)
  finished_blocks++;
  finished_blocks == blocks || publishers > 0;
  publishes = block == 0;
#else
  atomic { finished_blocks++; publishes = finished_blocks == blocks }
#endif
  if :: publishes -> publish() :: else fi
}

/* Room for one resident block. It takes waiting blocks in any order, and runs each to its end. */
proctype room() {
  byte block, result;
  bool publishes, is_better;
end_idle:
  do
  :: atomic {
       if
       :: is_waiting[0] -> block = 0
       :: is_waiting[1] -> block = 1
       :: is_waiting[2] -> block = 2
       :: is_waiting[3] -> block = 3
       fi;
       is_waiting[block] = false
     }
     grid_min();
     atomic { ended++; block = 0; result = 0; publishes = false; is_better = false }
  od
}

/* The host. No loop here is endless, so a launch that does not end leaves it stuck: an invalid end state. */
init {
  byte launch, i, key, expected;
  atomic {
    select(i : 1 .. MOST_BLOCKS);
    do :: i > 0 -> run room(); i-- :: else -> break od
  }
  for (launch : 1 .. 2) {
    atomic {
      select(blocks : 1 .. MOST_BLOCKS);
      mailbox = EMPTY; publishers = 0; ended = 0; expected = NONE;
      for (i : 0 .. blocks - 1) {
        select(key : 0 .. NO_KEY);
        offer[i] = (key == NO_KEY -> NONE : ENTRY(key, i));
        if :: key < KEY_IN(expected) -> expected = ENTRY(key, i) :: else fi;
        is_waiting[i] = true
      }
      key = 0
    }
    /* It reads the answer as soon as it is there, but the stream holds the next launch until this one ends. */
    mailbox != EMPTY;
    assert(mailbox == expected);
    ended == blocks;
    assert(publishers == 1);
#if defined(BLOCK_BARRIER)
    best = NONE; /* So that the counterexample is the early answer, and not what the late blocks leave. */
#elif !defined(RESET_INSIDE)
    assert(best == NONE && finished_blocks == 0);
#endif
    atomic { for (i : 0 .. MOST_BLOCKS - 1) { offer[i] = 0 } }
  }
}
