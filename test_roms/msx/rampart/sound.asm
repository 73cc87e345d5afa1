; Blows on the PSG's first voice, and tunes on its second. Each note dies away.

#bank variables
volumes: #res 2                 ; In halves.
tune:   #res 2
note_frames: #res 1

#bank rom
; Starts a note of period E.
ring:   xor a
        call WRTPSG
        ld e,a
        inc a
        call WRTPSG
        ld a,28
        ld (volumes),a
        ret

; The one at HL.
start_tune:
        ld a,(hl)
        ld (note_frames),a
        or a
        ret z
        inc hl
        ld e,(hl)
        ld a,2
        call WRTPSG
        inc hl
        ld e,(hl)
        ld a,3
        call WRTPSG
        inc hl
        ld (tune),hl
        ld a,28
        ld (volumes + 1),a
        ret

run_sound:
        ld hl,volumes
        ld b,8
        call .fade
        call .fade
        inc hl
        inc b
        call .fade
        ld hl,note_frames
        ld a,(hl)
        or a
        ret z
        dec (hl)
        ret nz
        ld hl,(tune)
        jr start_tune
; The volume at HL, in register B.
.fade:  ld e,(hl)
        srl e
        ld a,b
        call WRTPSG
        dec (hl)
        ret p
        inc (hl)
        ret

#ruledef {
    note {hertz: u16},{frames: u8} => frames @ $le((111861 / hertz)`16)
}
theme:  note 294,10
        note 294,10
        note 440,20
        note 392,10
        note 349,10
        note 330,10
        note 349,10
        note 294,20
        #d8 0
sparkle:
        note 784,3
        note 1047,3
        note 1319,3
        #d8 0
lament: note 220,12
        note 196,12
        note 147,12
        #d8 0
fanfare:
        note 587,7
        note 740,7
        note 880,7
        note 1175,14
        note 880,7
        note 1175,7
        #d8 0
anthem: note 440,12
        note 587,24
        note 587,12
        note 659,12
        note 740,24
        note 587,24
        note 784,12
        note 740,12
        note 659,12
        note 880,12
        note 1175,24
        #d8 0
