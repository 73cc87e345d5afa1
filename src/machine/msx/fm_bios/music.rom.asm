; The built-in MSX-MUSIC ROM: the mark by which programs find the chip, and the FM BIOS.

#include "/src/cpu/z80/rules.asm"

; Trap numbers count within this ROM, and never change their meaning.
TRAP_UNSUPPORTED = 0x00
TRAP_INIOPL      = 0x01
TRAP_MSTART      = 0x02
TRAP_MSTOP       = 0x03
TRAP_RDDATA      = 0x04
TRAP_OPLDRV      = 0x05
TRAP_TSTBGM      = 0x06

FM_ADDRESS = 0x7C
FM_DATA    = 0x7D

#bankdef rom { addr = 0x4000, size = 0x2000, outp = 0, fill = true }
FILL = 0xEDFE00 + TRAP_UNSUPPORTED

        #d "AB", 0`176
        #d "APRLOPLL"

#addr 0x4110
        jp wrtopl
        jp iniopl
        jp mstart
        jp mstop
        jp rddata
        jp opldrv
        jp tstbgm

; The chip needs 12 clocks after an address and 84 after a value.
wrtopl: out (FM_ADDRESS),a
        push af
        ld a,e
        out (FM_DATA),a
        ex (sp),hl
        ex (sp),hl
        pop af
        ret

iniopl: trap TRAP_INIOPL
        ei
        ret

mstart: trap TRAP_MSTART
        ei
        ret

mstop:  trap TRAP_MSTOP
        ei
        ret

rddata: trap TRAP_RDDATA
        ret

opldrv: trap TRAP_OPLDRV
        ret

tstbgm: trap TRAP_TSTBGM
        ret
