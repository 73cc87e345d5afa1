; The built-in main ROM: the BIOS in page 0, and BASIC's entries in page 1.
;
; Times in comments are T-states with the MSX's wait state, from the jump table to the return. Games pace themselves
; by these routines and read the registers that they happen to leave, so both follow what the original is seen to do.

#include "/src/cpu/z80/rules.asm"
#include "work_area.asm"
#include "traps.asm"

#bankdef rom { addr = 0x0000, size = 0x8000, outp = 0, fill = true }
FILL = 0xEDFE00 + TRAP_UNSUPPORTED

; Passes that many T-states and changes nothing.
#ruledef {
    pause 5 => 0x00             ; nop
    pause 13 => 0x1800          ; jr to the next instruction
    pause 23 => 0xE5E1          ; push hl, pop hl
    pause 40 => 0xE3E3          ; ex (sp),hl twice
}

#include "entries.asm"

; A loader copies this part of the ROM over its own LDIR, and so runs the byte from 0263h. That must be a harmless
; instruction by itself, and ENASLT's third is one.
#addr 0x01C0
        nop
#include "slots.asm"
#assert enaslt + 2 == 0x0263
#include "reset.asm"
#include "interrupt.asm"
#include "direct.asm"

; Games copy the ROM's first 6K to RAM, call that copy, and keep their own data above it. So these lie within it, and
; most of them where the original's do.
#include "keyboard.asm"
#include "video.asm"
#include "sound.asm"
#include "controllers.asm"
#addr 0x08BF
#include "console.asm"
#addr 0x0F82
#include "waiting.asm"
#include "pixels.asm"

; These lie where the original has nothing that a program would call.
#addr 0x23D8
#include "msx2.asm"
#addr 0x39E0
#include "printer.asm"
#include "tape.asm"

; Programs read the font from here without asking CGTABL. image.rs draws it.
#addr 0x1BBF
FONT:

#include "math_pack.asm"
#include "fixed.asm"
#include "interpreter.asm"
