; The interrupt handler. Hooks unwind its stack frame and leave through 0D02, so the frame and that address are fixed.

; Compiled BASIC programs call this for the name table address of column H, row L.
#addr 0x0BF2
        trap TRAP_VADDR
        ret

; A TRPTBL entry is a byte of these flags and the address of a BASIC line.
EVENT_ON = 0x01
EVENT_HELD = 0x02
EVENT_PENDING = 0x04
STOP_EVENT = TRPTBL + 10 * 3
SPRITE_EVENT = TRPTBL + 11 * 3
STRIG_EVENTS = TRPTBL + 12 * 3
INTERVAL_EVENT = TRPTBL + 17 * 3

#addr 0x0C3C
; 871 without a keyboard scan
keyint: push_all
        exx
        ex af,af
        push_all
        push iy
        push ix
        call H_KEYI
        in a,(VDP_CONTROL)
; A hook that has read the status itself comes back here.
STATUS_READ:
        or a
        jp p,INTERRUPT_EXIT
        call H_TIMI
        ei
        ld (STATFL),a
        ld hl,SPRITE_EVENT
        bit 5,a
        call nz,raise_event

        ld hl,(INTCNT)
        dec hl
        ld a,h
        or l
        jr nz,.counted
        ld hl,INTERVAL_EVENT
        call raise_event
        ld hl,(INTVAL)
.counted:
        ld (INTCNT),hl
        ld hl,(JIFFY)
        inc hl
        ld (JIFFY),hl

        ld a,(MUSICF)
        or a
        jr z,.silent
        trap TRAP_PLAY_TICK
.silent:
        ; Games draw random numbers from R after a HALT. This padding brings it, and the time, to the original's.
        ld b,11
.pad:   dec b
        jp nz,.pad
        pause 40
        pause 23
        ld b,0

        ld hl,SCNCNT
        dec (hl)
        call z,scan
        jp INTERRUPT_EXIT

; Notes that the event whose TRPTBL entry is at HL has happened, if BASIC is watching for it.
raise_event:
        ld a,(hl)
        bit 0,a
        ret z
        bit 2,a
        ret nz
        set 2,(hl)
        and EVENT_HELD
        ret nz
        ld a,(ONGSBF)
        inc a
        ld (ONGSBF),a
        ret

#addr 0x0D02
INTERRUPT_EXIT:
        pop ix
        pop iy
        pop af
        pop bc
        pop de
        pop hl
        ex af,af
        exx
        pop af
        pop bc
        pop de
        pop hl
        ei
        ret
