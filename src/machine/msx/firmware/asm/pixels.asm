; The graphic cursor and its pixel. pixels/ does the work.

fetchc: ld hl,(CLOC)
        ld a,(CMASK)
        ret

storec: ld (CMASK),a
        ld (CLOC),hl
        ret

gtaspc: ld de,(ASPCT1)
        ld hl,(ASPCT2)
        ret

setatr: call check_colour
        ret c
        ld (ATRBYT),a
        ret

; Sets carry if the screen has no colour A.
check_colour:
        push af
        ld a,(SCRMOD)
        cp 8
        jr nc,.any
        pop af
        cp 16
        ccf
        ret
.any:   pop af
        or a
        ret

; SCREEN 2 and 4 cannot tell a border from the paint, so there the ink is the border.
pntini: push bc
        ld b,a
        ld a,(SCRMOD)
        cp 3
        jr z,.given
        cp 5
        ld a,(ATRBYT)
        jr c,.check
.given: ld a,b
.check: pop bc
        call check_colour
        ret c
        ld (BDRATR),a
        ret

grpprt: ei
        trap TRAP_GRPPRT
        ret
readc:  ei
        trap TRAP_READC
        ret
; Games go on to subtract without clearing carry.
setc:   ei
        trap TRAP_SETC
        or a
        ret
nsetcx: ei
        trap TRAP_NSETCX
        ret
scanr:  ei
        trap TRAP_SCANR
        ret
scanl:  ei
        trap TRAP_SCANL
        ret
scalxy: trap TRAP_SCALXY
        ret
mapxyc: trap TRAP_MAPXYC
        ret
rightc: trap TRAP_RIGHTC
        ret
leftc:  trap TRAP_LEFTC
        ret
upc:    trap TRAP_UPC
        ret
tupc:   trap TRAP_TUPC
        ret
downc:  trap TRAP_DOWNC
        ret
tdownc: trap TRAP_TDOWNC
        ret
