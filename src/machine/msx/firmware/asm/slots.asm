; Reading, writing and calling other slots. A slot ID is E000SSPP: expanded, subslot, primary slot.

; Loaders that search the slots race the next interrupt, so each routine takes the original's time: 22 cycles more for
; each slot number, 26 for each page, and the pauses.

; Puts A's low two bits at the place of H's page in a slot register: B is those bits, C the mask of the other pages.
slot_bits:
        and 3
        ld b,a
        inc b
        ld a,0x100 - 0x55
.slot:  add a,0x55
        djnz .slot
        ld c,a
        ld a,h
        rlca
        rlca
        and 3
        ld b,a
        ld a,0x3F
.page:  rlca
        rlca
        dec b
        jp p,.page
        ld b,c
        ld c,a
        cpl
        and b
        ld b,a
        ret

; Selects the subslot of slot ID D for H's page. Returns the register's old value in A.
select_subslot:
        ld a,d
        rrca
        rrca
        call slot_bits
; Keeps the bits C of the subslot register of slot ID D and sets the bits B. The register is only seen through
; page 3, so the stack is out of reach meanwhile.
; Only slot 3 is ever expanded. Programs pass stray flags for the others, and under MSX-DOS this code is in page 3.
write_subslot:
        ld a,d
        cpl
        and 3
        ret nz
        push hl
        push de
        ld a,d
        rrca
        rrca
        and 0xC0
        ld l,a
        in a,(PPI_SLOTS)
        ld h,a
        and 0x3F
        or l
        out (PPI_SLOTS),a
        ld a,(SUBSLOT)
        cpl
        ld e,a
        and c
        or b
        ld (SUBSLOT),a
        ld b,a
        ld a,h
        out (PPI_SLOTS),a
        ld a,d
        and 3
        add a,SLTTBL & 0xFF
        ld l,a
        ld h,SLTTBL >> 8
        ld (hl),b
        ld a,e
        pop de
        pop hl
        ret

; For slot ID A and H's page: the primary slot register as it is in D, and as it must be in A.
primary_for:
        call slot_bits
        in a,(PPI_SLOTS)
        ld d,a
        and c
        or b
        ret

rdslt:  di
        or a
        jp m,.expanded
.primary:
        call primary_for
        call RDPRIM
        ld a,e
        pause 13
        pause 5
        ret
.expanded:
        pause 23
        ld d,a
        call select_subslot
        ld c,d
        ld b,a
        push bc
        ld a,d
        call .primary
put_subslot_back:
        pop bc
        ld d,c
        ld c,0
        call write_subslot
        ld a,e
        ret

wrslt:  di
        or a
        jp m,.expanded
.primary:
        call primary_for
        pause 40
        jp WRPRIM
.expanded:
        pause 40
        ld d,a
        call select_subslot
        ld c,d
        ld b,a
        push bc
        ld a,d
        call .primary
        jr put_subslot_back

enaslt: di
        ld d,a
        or a
        call m,.expanded
        ld a,d
        call primary_for
        out (PPI_SLOTS),a
        ret
.expanded:
        pause 40
        pause 40
        pause 40
        pause 40
        pause 40
        pause 23
        jp select_subslot

callf:  ex af,af
        exx
        pop hl
        ld a,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        push de
        pop ix
        push af
        pop iy
        jr call_slot
calbas: ld iy,(EXPTBL - 1)
calslt: ex af,af
        exx
; The caller's registers wait in the other set.
call_slot:
        di
        push ix
        pop hl
        push iy
        pop de
        bit 7,d
        jr nz,.expanded
.primary:
        pause 23
        pause 5
        ld a,d
        call slot_bits
        ; These flags stay behind in AF', which every interrupt puts on the stack.
        ld a,d
        and 3
        in a,(PPI_SLOTS)
        push af
        and c
        or b
        exx
        jp CLPRIM
.expanded:
        pause 40
        pause 40
        pause 40
        pause 23
        call select_subslot
        ld c,d
        ld b,a
        push bc
        call .primary
        ex af,af
        exx
        pop bc
        ; The called routine decides whether interrupts are on. An interrupt just after LD A,I hides that they were.
        ld a,i
        jp pe,.known
        ld a,i
.known: push af
        di
        ld d,c
        ld c,0
        call write_subslot
        pop af
        jp po,.done
        ei
.done:  exx
        ex af,af
        ret

rslreg: in a,(PPI_SLOTS)
        ret

wslreg: out (PPI_SLOTS),a
        ret

; Copied to RDPRIM, because these switch away the page that the BIOS is in.
slot_switchers:
        out (PPI_SLOTS),a
        ld e,(hl)
        jr .back
        out (PPI_SLOTS),a
        ld (hl),e
.back:  ld a,d
        out (PPI_SLOTS),a
        ret
        out (PPI_SLOTS),a
        ex af,af
        call RDPRIM + .target - slot_switchers
        ex af,af
        pop af
        out (PPI_SLOTS),a
        ex af,af
        ret
.target:
        jp (ix)
slot_switchers_end:
