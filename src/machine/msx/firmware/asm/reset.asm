; Power-on: memory, work area, devices, cartridges, and then BASIC.

PPI_MODE = 0x82                 ; Only the keyboard's columns are input.
LAMP_AND_MOTOR_OFF = 0x50
HAS_STATEMENT = 0x20
HAS_DEVICE = 0x40
HAS_TEXT = 0x80

reset:  ld a,PPI_MODE
        out (PPI_CONTROL),a
        xor a
        out (PPI_SLOTS),a
        ld a,LAMP_AND_MOTOR_OFF
        out (PPI_ROW),a
        im 1
        trap TRAP_FIND_RAM
        trap TRAP_POWER_ON
        ld sp,KBUF + 300
        call PREPARE_BASIC
        ld sp,(SAVSTK)
        ld hl,slot_switchers
        ld de,RDPRIM
        ld bc,slot_switchers_end - slot_switchers
        ldir
        call initio
        ; Cartridges look at the keys that are held, so these must have been scanned.
        halt
        halt
        halt

        ld de,SLTATR
        ld hl,EXPTBL
        ld c,0
.primary:
        push hl
        ld a,(hl)
        and 0x80
        or c
        ld c,a
.subslot:
        inc de
        ld hl,0x4000
        call start_page
        ld hl,0x8000
        call start_page
        inc de
        ld a,c
        add a,4
        ld c,a
        jp p,.unexpanded
        and 0x10
        jr z,.subslot
        jr .next
.unexpanded:
        ld hl,12
        add hl,de
        ex de,hl
.next:  pop hl
        inc hl
        ld a,c
        inc a
        and 3
        ld c,a
        jr nz,.primary
        call H_RUNC             ; A disk ROM boots from here.
        jp START_BASIC

; If slot C has a ROM header at HL, calls its INIT and notes at (DE) what else it offers. Steps DE.
; INIT finds its slot in A, C and IY and its own address in DE and IX, as cartridges expect.
start_page:
        push de
        call header_word
        ld a,e
        xor "A"
        jr nz,.done
        ld a,d
        xor "B"
        jr nz,.done
        call header_word
        push hl
        push bc
        push de
        pop ix
        ld b,0
        ld a,c
        push af
        pop iy
        call nz,calslt
        pop bc
        pop hl
        ld b,0
        call note_entry
        call note_entry
        call note_entry
        pop de
        ld a,(de)
        or b
        ld (de),a
        push de
.done:  pop de
        inc de
        ret

note_entry:
        call header_word
        add a,0xFF
        rr b
        ret

; Reads the word at HL in slot C into DE, and steps HL. A is zero, with Z set, if the word is.
header_word:
        call .byte
        ld e,d
        call .byte
        ld a,d
        or e
        ret
.byte:  push bc
        push de
        ld a,c
        call rdslt
        pop de
        pop bc
        ld d,a
        inc hl
        ret

nmi:    call H_NMI
        retn

dcompr: ld a,h
        sub d
        ret nz
        ld a,l
        sub e
        ret

; Sets S for an integer, Z for a string, P/V clear for single precision and carry clear for double.
getypr: ld a,(VALTYP)
        sub 3
        cp 5
        jr z,.double
        or a
        scf
        ret
.double:
        or a
        ret

synchr: ld a,(hl)
        ex (sp),hl
        cp (hl)
        inc hl
        ex (sp),hl
        jp nz,SYNTAX_ERROR
; Steps HL to the next byte of BASIC text that is no blank. Carry is set for a digit and Z at a statement's end.
chrgtr: inc hl
        ld a,(hl)
        cp " "
        jr z,chrgtr
        cp ":"
        ret nc
        cp "0"
        ccf
        inc a
        dec a
        ret
