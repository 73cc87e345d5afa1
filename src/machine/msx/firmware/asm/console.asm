; Text output and line input. The terminal and the editor themselves are console.rs and editor.rs.

ESCAPE = 0x1B
GRAPHIC_HEADER = 0x01

#ruledef {
    push_all => asm {
        push hl
        push de
        push bc
        push af
    }
}

outdo:  push af
        call H_OUTD
        ld a,(PRTFLG)
        or a
        jr z,.screen
        ld a,(RAWPRT)
        or a
        jr nz,.raw
        pop af
        jp outdlp
.raw:   pop af
        push af
        call lptout
        pop af
        ret
.screen:
        pop af
; TRAP_CHPUT sets carry for the bell.
chput:  push_all
        call H_CHPU
        pop af
        push af
        ei
        trap TRAP_CHPUT
        call c,beep
        pop af
        pop bc
        pop de
        pop hl
        ret

; Sent as an escape sequence, so that whatever has hooked CHPUT follows.
posit:  ld a,ESCAPE
        call chput
        ld a,"Y"
        call chput
        ld a,l
        call .coordinate
        ld a,h
.coordinate:
        add a," " - 1
        jr chput

isflio: call H_ISFL
        push hl
        ld hl,(PTRFIL)
        ld a,h
        or l
        pop hl
        ret

; Carry is clear for the header itself. Otherwise Z is clear for a graphic character, which A then holds.
cnvchr: push hl
        ld hl,GRPHED
        inc (hl)
        dec (hl)
        ld (hl),0
        jr nz,.after_header
        cp GRAPHIC_HEADER
        jr nz,.plain
        ld (hl),a
        pop hl
        ret
.after_header:
        cp 0x40
        jr c,.plain
        cp 0x60
        jr nc,.plain
        sub 0x40
        cp 0x20
        pop hl
        ret
.plain: cp a
        scf
        pop hl
        ret

fnksb:  ld a,(CNSDFG)
        or a
        ret z
dspfnk: call H_DSPF
        ei
        trap TRAP_DSPFNK
        ret

erafnk: call H_ERAF
        ei
        trap TRAP_ERAFNK
        ret

inifnk: trap TRAP_INIFNK
        ret

show_cursor:
        call H_DSPC
        trap TRAP_SHOW_CURSOR
        ret

hide_cursor:
        call H_ERAC
        trap TRAP_HIDE_CURSOR
        ret

qinlin: call H_QINL
        ld a,"?"
        rst OUTDO
        ld a," "
        rst OUTDO
; TRAP_EDIT_BEGIN takes what is left of the cursor for a prompt if A is not zero.
inlin:  call H_INLI
        ld a,1
        jr edit_line
pinlin: call H_PINL
        xor a
; TRAP_EDIT_KEY leaves in A what is to follow.
EDIT_MORE = 0
EDIT_BELL = 1
EDIT_ENTERED = 2
EDIT_STOPPED = 3
edit_line:
        trap TRAP_EDIT_BEGIN
.key:   call chget
        trap TRAP_EDIT_KEY
        cp EDIT_BELL
        jr c,.key
        jr nz,.ended
        call beep
        jr .key
.ended: ld hl,BUFMIN
        rrca
        ret
