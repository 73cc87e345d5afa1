; The resident code again, 256 bytes lower. The bytes that differ are those to change when it is moved.

SHIFT = 0x100
#include "resident.asm"
