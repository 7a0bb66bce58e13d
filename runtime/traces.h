/* Compares the traces of a call on several sets of secrets. Names here have no underscore, so that
 * no prefix can collide with them. */
#include <stddef.h>

/* Comes first. Like traceCall, it ends the program with the status 2 if it cannot do its work. */
void traceStart(void);

/* For the traced call: so many secret items of that size, which last until it returns. Unless it is
 * NULL, `make` writes a valid item: for 0 to 3, the neutral one, another, its opposite and a third.
 */
void *traceSecret(size_t count, size_t size, void (*make)(void *item, unsigned which));

/* Returns 1 if call(index) always has the same trace. Else it prints the first difference. */
int traceCall(const char *level, const char *name, void (*call)(size_t), size_t index);
