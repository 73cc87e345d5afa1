; What MSX-DOS 2 keeps in the top page of RAM, also under BASIC: the mapper support routines and the way into its calls.

#include "/src/cpu/z80/rules.asm"
#include "system_area.asm"

mapper_port    = 0xFC
mapper_support = 4
disk_slot      = 0x8B

#bankdef ram { addr = KERNEL, size = 0x200, outp = 0, fill = true }

jump_table:
        jp all_seg
        jp fre_seg
        jp rd_seg
        jp wr_seg
        jp cal_seg
        jp calls
        jp put_ph
        jp get_ph
        jp put_p0
        jp get_p0
        jp put_p1
        jp get_p1
        jp put_p2
        jp get_p2
        jp KERNEL_RETURN
        jp get_p3

KERNEL_CALL:
        jp call_from_program
KERNEL_BDOS:
        jp bdos
KERNEL_EXTBIO:
        jp extbio
KERNEL_RETURN:
        ret
KERNEL_ABORT:
        jp abort
KERNEL_ERROR:
        jp disk_error

; The program's stack may be in a page that is about to be switched.
call_from_program:
        ld (CALLERS_STACK),sp
        ld sp,KERNEL_STACK
        call bdos
        ld sp,(CALLERS_STACK)
        push hl
        ld hl,(DETOUR)
        ex (sp),hl
        ret

; A slot call spoils the index registers and the second set, which MSX-DOS 2 keeps.
bdos:   ld (CALLERS_IX),ix
        ld (CALLERS_IY),iy
        exx
        ex af,af
        push af
        push bc
        push de
        push hl
        exx
        ex af,af
        rst 0x30
        #d8 disk_slot
        dw ENTER_BDOS_2
        exx
        ex af,af
        pop hl
        pop de
        pop bc
        pop af
        exx
        ex af,af
        ld ix,(CALLERS_IX)
        ld iy,(CALLERS_IY)
        ret

abort:  ld hl,(ABORT_ROUTINE)
        call call_if_defined
        ld l,a
        ld h,b
        ld (EXIT_CODES),hl
        jp 0

disk_error:
        push af
        push bc
        push de
        push hl
        push ix
        ld a,(ERROR_ARGUMENTS)
        ld bc,(ERROR_ARGUMENTS + 1)
        ld hl,(ERROR_ROUTINE)
        call call_if_defined
        inc a
        ld (VERDICT),a
        pop ix
        pop hl
        pop de
        pop bc
        pop af
        jp call_from_program

call_if_defined:
        inc h
        dec h
        ret z
        jp (hl)

extbio: push af
        ld a,d
        cp mapper_support
        jr nz,.other
        ld a,e
        dec a
        jr z,.variables
        dec a
        jr z,.routines
.other: pop af
        jp OLD_EXTBIO
.variables:
        pop af
        ld hl,MAPPER_TABLE
        ld a,(hl)
        ret
.routines:
        pop af
        ld hl,MAPPER_TABLE
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld c,(hl)
        ld hl,jump_table
        ret

; There is one mapper. Returns carry if B asks only for another, and else leaves its slot in B unless B was zero.
choose_mapper:
        ld a,b
        or a
        ret z
        and 0x8F
        ld hl,MAPPER_TABLE
        jr z,.own
        cp (hl)
        jr z,.own
        ld a,b
        and 0x70
        jr nz,.found
        scf
        ret
.own:   ld a,b
        and 0x70
        cp 0x10
        scf
        ret z
.found: ld b,(hl)
        or a
        ret

; User segments are taken from the bottom, and system segments from the top.
all_seg:
        push hl
        push de
        ld c,a
        call choose_mapper
        jr c,.done
        ld a,(MAPPER_TABLE + 2)
        sub 1
        jr c,.done
        ld (MAPPER_TABLE + 2),a
        ld a,c
        or a
        ld hl,MAPPER_TABLE + 4
        ld de,SEGMENT_OWNERS - 1
        ld a,(PROCESS)
        ld c,1
        jr z,.count
        dec hl
        ld de,SEGMENT_OWNERS + SEGMENT_COUNT
        ld a,OWNER_SYSTEM
        ld c,a
.count: inc (hl)
        ex de,hl
        ld d,a
.next:  ld a,l
        add a,c
        ld l,a
        ld a,(hl)
        or a
        jr nz,.next
        ld (hl),d
        ld a,l
        sub SEGMENT_OWNERS & 0xFF
.done:  pop de
        pop hl
        ret

fre_seg:
        push hl
        ld c,a
        ld a,b
        and 0x8F
        ld b,a
        call choose_mapper
        jr c,.done
        ld a,SEGMENT_COUNT - 1
        cp c
        jr c,.done
        ld hl,SEGMENT_OWNERS
        ld b,0
        add hl,bc
        ld a,(hl)
        cp 1
        jr c,.done
        ld (hl),b
        ld hl,MAPPER_TABLE + 2
        inc (hl)
        inc hl
        cp OWNER_RAM_DISK
        jr nc,.count
        inc hl
.count: dec (hl)
        or a
.done:  pop hl
        ret

rd_seg: di
        push hl
        out (mapper_port + 2),a
        res 6,h
        set 7,h
        ld l,(hl)
.back:  ld a,(PAGE_SEGMENTS + 2)
        out (mapper_port + 2),a
        ld a,l
        pop hl
        ret

wr_seg: di
        push hl
        out (mapper_port + 2),a
        res 6,h
        set 7,h
        ld (hl),e
        jr rd_seg.back

calls:  exx
        pop hl
        ld d,(hl)
        inc hl
        push de
        pop iy
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de
        pop ix
        push hl
        exx
cal_seg:
        exx
        ex af,af
        push ix
        pop hl
        call get_ph
        push af
        push hl
        push iy
        pop af
        call put_ph
        ex af,af
        exx
        call .target
        exx
        ex af,af
        pop hl
        pop af
        call put_ph
        ex af,af
        exx
        ret
.target:
        jp (ix)

put_ph: bit 7,h
        jr nz,.upper
        bit 6,h
        jr nz,put_p1
        jr put_p0
.upper: bit 6,h
        ret nz
put_p2: ld (PAGE_SEGMENTS + 2),a
        out (mapper_port + 2),a
        ret
put_p1: ld (PAGE_SEGMENTS + 1),a
        out (mapper_port + 1),a
        ret
put_p0: ld (PAGE_SEGMENTS),a
        out (mapper_port),a
        ret

get_ph: bit 7,h
        jr nz,.upper
        bit 6,h
        jr nz,get_p1
        jr get_p0
.upper: bit 6,h
        jr nz,get_p3
get_p2: ld a,(PAGE_SEGMENTS + 2)
        ret
get_p3: ld a,(PAGE_SEGMENTS + 3)
        ret
get_p1: ld a,(PAGE_SEGMENTS + 1)
        ret
get_p0: ld a,(PAGE_SEGMENTS)
        ret
