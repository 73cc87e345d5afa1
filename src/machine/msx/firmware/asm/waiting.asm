; Waiting for a key, and for STOP to be pressed again.

chget:  push hl
        push de
        push bc
        call H_CHGE
        call chsns
        jr nz,.take
        call show_cursor
.wait:  halt
        call chsns
        jr z,.wait
        call hide_cursor
.take:  ld hl,INTFLG
        ld a,(hl)
        cp STOP_ALONE
        jr nz,.no_pause
        ld (hl),0
.no_pause:
        ld hl,(GETPNT)
        ld c,(hl)
        inc hl
        ld a,l
        cp KEYBUF_END & 0xFF
        jr nz,.inside
        ld hl,KEYBUF
.inside:
        ld (GETPNT),hl
        ld a,c
        pop bc
        pop de
        pop hl
        ret

; STOP pauses until it is pressed again. CTRL+STOP is BASIC's event, or breaks its program.
iscntc: ld a,(BASROM)
        or a
        ret nz
        ei
        ld a,(INTFLG)
        or a
        ret z
        push_all
        ld hl,INTFLG
        ld (hl),0
        cp CTRL_STOP
        jr z,.break
        call show_cursor
.pause: halt
        ld hl,INTFLG
        ld a,(hl)
        or a
        jr z,.pause
        ld (hl),0
        push af
        call hide_cursor
        pop af
        cp CTRL_STOP
        jp nz,pop_all
.break: call kilbuf
        ld hl,(STOP_EVENT + 1)
        ld a,h
        or l
        jr z,.stop
        ld hl,(CURLIN)
        inc hl
        ld a,h
        or l
        jr z,.stop
        ld hl,STOP_EVENT
        bit 0,(hl)
        jr z,.stop
        call raise_event
        jp pop_all
.stop:  ld a,(EXPTBL)
        ld h,0x40
        call enaslt
        jp BREAK
