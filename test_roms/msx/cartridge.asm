; What our cartridges share: the header of a 16K ROM that starts at `start`, the BIOS entries, and printing.

#include "/src/cpu/z80/rules.asm"
#include "/src/machine/msx/firmware/asm/work_area.asm"

RDSLT = 0x000C
WRSLT = 0x0014
DISSCR = 0x0041
WRTVDP = 0x0047
RDVRM = 0x004A
WRTVRM = 0x004D
SETRD = 0x0050
SETWRT = 0x0053
FILVRM = 0x0056
LDIRMV = 0x0059
LDIRVM = 0x005C
INIT32 = 0x006F
WRTPSG = 0x0093
RDPSG = 0x0096
CHPUT = 0x00A2
GTSTCK = 0x00D5
GTTRIG = 0x00D8

; SCREEN 1
NAMES = 0x1800
SPRITES = 0x1B00
COLOURS = 0x2000
SPRITE_PATTERNS = 0x3800
NO_MORE_SPRITES = 208

#bankdef variables { addr = 0xC000, size = 0x1000 }
#bankdef rom { addr = 0x4000, size = 0x4000, outp = 0, fill = true }

; Prints the text at HL up to its zero, and leaves HL after that.
#addr 0x7FF0
print:  ld a,(hl)
        inc hl
        or a
        ret z
        call CHPUT
        jr print

; What follows comes straight after the header, which is where a mark names the mapper.
#addr 0x4000
        #d "AB"
        dw start
        #d 0`96
