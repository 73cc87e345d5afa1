; The code that stays in the top page of RAM while the BIOS is switched out of page 0. It is copied there, not mapped.

#include "/src/cpu/z80/rules.asm"
#include "/src/machine/msx/firmware/asm/work_area.asm"
#include "system_area.asm"

bios_interrupt = 0x0038
top            = DOS_TOP - SHIFT
dos_stack      = top + 0x100
disk_info      = 0x1B

; The BIOS's slot routines are padded to the original's times, which these copies need not keep.
#ruledef {
    pause {time} => 0`0
}

#bankdef ram { addr = top, size = BOOT_TOP - DOS_TOP, outp = 0, fill = true }

; MSX-DOS's part. Programs take the address of this entry for the end of their memory.
#addr top + 6
DOS_ENTRY:
        jp call_bdos
callers_stack:
        #d 0`16

; CP/M programs find the console routines at fixed distances from the restart that address 0 jumps to.
#addr dos_stack
        jp restart
DOS_RESTART:
        jp restart
        jp console_status
        jp console_in
        jp console_out

restart:
        ld sp,top
        call SETROM
        jp ENTER_SHELL

console_status:
        ld c,0x0B
        jr console_out.call
console_in:
        ld c,0x07
        jr console_out.call
console_out:
        ld e,c
        ld c,0x02
.call:  jp DOS_ENTRY

; The program's stack may be in a page that is about to be switched.
call_bdos:
        ld (callers_stack),sp
        ld sp,dos_stack
        ld a,c
        cp disk_info
        jr z,.returns_index_registers
        push ix
        push iy
        call BDOS
        pop iy
        pop ix
.done:  ld sp,(callers_stack)
        ret
.returns_index_registers:
        call BDOS
        jr .done

; The part that boot sectors use too. Programs put their stacks just below the interrupt entry and load their data up to
; those, so it comes first and is where the original's is. Its own stack lies below it.
#addr RESIDENT_TOP + 0xA0 - SHIFT
; The BIOS's handler needs a stack that stays in sight. An interrupt within it goes on with the same one.
RAM_INTERRUPT:
        push hl
        push af
        ld hl,0
        add hl,sp
        ld a,h
        cp 0x40
        jr nc,.safe
        ld sp,RAM_INTERRUPT
.safe:  push hl
        push bc
        push de
        push ix
        push iy
        exx
        ex af,af
        push af
        push bc
        push de
        push hl
        ld ix,bios_interrupt
        call calbas
        di
        pop hl
        pop de
        pop bc
        pop af
        ex af,af
        exx
        pop iy
        pop ix
        pop de
        pop bc
        pop hl
        ld sp,hl
        pop af
        pop hl
        ei
        ret

#include "/src/machine/msx/firmware/asm/slots.asm"

RAM_RDSLT  = rdslt
RAM_WRSLT  = wrslt
RAM_CALSLT = calslt
RAM_ENASLT = enaslt
RAM_CALLF  = callf

RAM_SETROM:
        push af
        ld a,(MASTER)
        jr set_page_1
RAM_SETRAM:
        push af
        ld a,(RAMAD0 + 1)
set_page_1:
        push bc
        push de
        push hl
        ld h,0x40
        call enaslt
        pop hl
        pop de
        pop bc
        pop af
        ei
        ret

RAM_XFER:
        call RAM_SETRAM
        ldir
        jr RAM_SETROM
