; The VDP, screen modes and sprites. The pauses give the TMS9918 time to reach its memory.

VDP_WRITE = 0x40
VDP_REGISTER = 0x80
DISPLAY_ON = 0x40

#addr 0x0570
enascr: ld a,(RG1SAV)
        or DISPLAY_ON
        jr write_r1
disscr: ld a,(RG1SAV)
        and !DISPLAY_ON
write_r1:
        ld c,1
        ld b,a
#assert disscr == 0x0577 && $ == 0x057F
; 141
wrtvdp: push hl
        ld a,b
        ld b,0
        ld hl,RG0SAV
        add hl,bc
        di
        ld (hl),a
        out (VDP_CONTROL),a
        ld a,c
        or VDP_REGISTER
        out (VDP_CONTROL),a
        ei
        ld a,(hl)
        pop hl
        ret

#addr 0x1449
rdvdp:  in a,(VDP_CONTROL)
        ret

#addr 0x07EC
; 74
setrd:  di
        ld a,l
        out (VDP_CONTROL),a
        ld a,h
        and 0x3F
        ei
        out (VDP_CONTROL),a
        ret

#addr 0x07DF
; 82
setwrt: di
        ld a,l
        out (VDP_CONTROL),a
        ld a,h
        and 0x3F
        or VDP_WRITE
        ei
        out (VDP_CONTROL),a
        ret

#addr 0x07D7
; 155
rdvrm:  call setrd
read_byte:
        pause 40
        in a,(VDP_DATA)
        ret

#addr 0x07CD
; 186
wrtvrm: push af
        call setwrt
write_byte:
        pop af
        pause 40
        out (VDP_DATA),a
        ret

#addr 0x0815
; 129, and 65 a byte
filvrm: push af
        call setwrt
.next:  pop af
        out (VDP_DATA),a
        push af
        dec bc
        ld a,b
        or c
        jr nz,.next
        pop af
        ret

#addr 0x070F
; 138, and 57 a byte
ldirmv: call setrd
read_block:
        pause 40
.next:  in a,(VDP_DATA)
        ld (de),a
        dec bc
        inc de
        ld a,b
        or c
        jr nz,.next
        ret

#addr 0x0744
; 111, and 57 a byte
ldirvm: ex de,hl
        call setwrt
write_block:
        trap TRAP_WRITE_BLOCK
        ld a,(de)
        out (VDP_DATA),a
        dec bc
        inc de
        ld a,b
        or c
        jr nz,write_block
        ret

#addr 0x065C
totext: ld a,(SCRMOD)
        cp 2
        ret c
        ld a,(OLDSCR)
        call H_TOTE
        jr chgmod
initxt: xor a
        jr chgmod
init32: ld a,1
        jr chgmod
inigrp: ld a,2
        jr chgmod
inimlt: ld a,3
; TRAP_INIT_SCREEN sets carry for a mode that this model lacks.
chgmod: ei
        trap TRAP_INIT_SCREEN
        ret c
        ld a,(SCRMOD)
        cp 2
        jp nc,enascr
        call H_INIP
        trap TRAP_LOAD_FONT
        jp enascr

#addr 0x05D5
settxt: xor a
        jr set_screen
sett32: ld a,1
        jr set_screen
setgrp: ld a,2
        jr set_screen
setmlt: ld a,3
set_screen:
        ei
        trap TRAP_SET_SCREEN
        ret

#addr 0x07F7
chgclr: ei
        trap TRAP_CHGCLR
        ret

#addr 0x06A8
clrspr: ei
        trap TRAP_CLRSPR
        ret

#addr 0x0848
cls:    ret nz
        ei
        trap TRAP_CLS
        ret

#addr 0x06E4
calpat: ld h,0
        ld l,a
        add hl,hl
        add hl,hl
        add hl,hl
        call gspsiz
        jr nc,.small
        add hl,hl
        add hl,hl
.small: ld de,(PATBAS)
        ex de,hl
        add hl,de
        ret

#addr 0x06F9
calatr: ld h,0
        ld l,a
        add hl,hl
        add hl,hl
        ex de,hl
        ld hl,(ATRBAS)
        add hl,de
        ret

#addr 0x0704
gspsiz: ld a,(RG1SAV)
        rrca
        rrca
        ld a,32
        ret c
        ld a,8
        ret
