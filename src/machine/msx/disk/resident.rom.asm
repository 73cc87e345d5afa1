; The resident code in its usual place.

SHIFT = 0
#include "resident.asm"
