; Tries MSX-DOS 2's mapper support routines, and prints what they return.

#include "/src/cpu/z80/rules.asm"
#bankdef program { addr = 0x100, outp = 0 }

bdos   = 5
extbio = 0xFFCA
table  = 0xC000
all_seg = table
fre_seg = table + 3
rd_seg  = table + 6
wr_seg  = table + 9
cal_seg = table + 12
put_p2  = table + 0x24
get_p2  = table + 0x27

        xor a
        ld de,0x0402
        call extbio
        push bc
        ld de,table
        ld bc,0x30
        ldir
        pop bc
        call show               ; All segments, and the mapper's slot.
        ld a,b
        call show
        ld bc,0
        xor a
        call all_seg
        ld (user),a
        call show
        ld b,0
        ld a,1
        call all_seg
        call show
        ld a,(user)
        ld hl,0x0010
        ld e,0x5A
        call wr_seg
        ld a,(user)
        call rd_seg
        call show
        ld a,(user)
        call put_p2
        call get_p2
        ld hl,0xC93C            ; INC A and RET.
        ld (0x8000),hl
        call show
        ld a,1
        call put_p2
        call get_p2
        call show
        ld iy,(user - 1)
        ld ix,0x8000
        ld a,0x5A
        call cal_seg
        call show
        call free               ; The second time it is not taken.
        call free
        ld de,0x0401
        call extbio
        inc hl
        inc hl
        ld a,(hl)
; Prints A in hexadecimal.
show:   push bc
        push af
        rrca
        rrca
        rrca
        rrca
        call digit
        pop af
        call digit
        ld a," "
        call print
        pop bc
        ret

free:   ld a,(user)
        ld b,0
        call fre_seg
        sbc a,a
        jr show

digit:  and 15
        add a,0x90
        daa
        adc a,0x40
        daa
print:  ld e,a
        ld c,2
        jp bdos

user:   #d8 0
