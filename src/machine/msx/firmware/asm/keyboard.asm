; Scanning the keyboard and triggers. keyboard.rs turns keys into characters.

KEY_ROWS = 11
KEYBUF_END = KEYBUF + 40
MODIFIER_ROW = 6
STOP_ROW = 7
CTRL_STOP = 3
STOP_ALONE = 4

#addr 0x0D18
; TRGFLG has the second port's buttons B and A, the first's B and A, three zeros and the space bar.
scan_triggers:
        xor a
        call read_joystick
        and 0x30
        ld c,a
        ld a,1
        call read_joystick
        and 0x30
        rlca
        rlca
        or c
        ld c,a
        call read_cursor_row
        and 1
        or c
        ld hl,TRGFLG
        ld c,(hl)
        ld (hl),a
        cpl
        and c
        ld c,a
        ld hl,STRIG_EVENTS
        bit 0,c
        call nz,raise_event
        ld hl,STRIG_EVENTS + 1 * 3
        bit 4,c
        call nz,raise_event
        ld hl,STRIG_EVENTS + 2 * 3
        bit 6,c
        call nz,raise_event
        ld hl,STRIG_EVENTS + 3 * 3
        bit 5,c
        call nz,raise_event
        ld hl,STRIG_EVENTS + 4 * 3
        bit 7,c
        call nz,raise_event
        ret

#addr 0x0D6A
; 225
chsns:  ei
        push hl
        ld a,(CNSDFG)
        or a
        jr z,.no_labels
        trap TRAP_FOLLOW_SHIFT
.no_labels:
        pause 40
        pause 40
        call buffer_empty
        pop hl
        ret

buffer_empty:
        ld hl,(GETPNT)
        ld a,(PUTPNT)
        sub l
        ret

; Interrupts from one keyboard scan to the next, then scans before a held key repeats and between its repeats.
KEY_PACE:
scan_period:
        #d8 0
repeat_delay:
        #d8 0
repeat_period:
        #d8 0

; Games that scan the matrix themselves look up here what its first 48 keys type, without and with SHIFT. image.rs writes it.
#addr 0x0DA5
KEY_TABLE:

#addr KEY_TABLE + 2 * 48
; HL points at SCNCNT.
scan:   ld a,(scan_period)
        ld (hl),a
        call scan_triggers
        xor a
        ld (CLIKFL),a
        call read_matrix
        ld a,(ENSTOP)
        or a
        jr z,.compare
        ; CTRL, SHIFT, GRAPH and CODE together leave any program that allows it.
        ld a,(NEWKEY + MODIFIER_ROW)
        cp 0xE8
        ld ix,WARM_START
        jp z,calbas
.compare:
        call new_keys
        ; Padding, as in KEYINT.
        ld b,23
.pad:   djnz .pad
        ld b,10
.more:  dec b
        jp nz,.more
        nop

        call buffer_empty
        ret nz
        ; More padding, which the original does not spend while keys are waiting.
        nop
        nop
        ld a,(REPCNT)
        ld hl,REPCNT
        dec (hl)
        ret nz
        ; Forgetting the keys makes those still held new again.
        ld a,(repeat_period)
        ld (hl),a
        ld hl,OLDKEY
        ld de,OLDKEY + 1
        ld bc,KEY_ROWS - 1
        ld (hl),0xFF
        ldir
        pause 40
        pause 13
new_keys:
        ld hl,OLDKEY
        ld de,NEWKEY
        ld b,KEY_ROWS
.row:   ld a,(de)
        ld c,(hl)
        ld (hl),a
        cpl
        and c
        call nz,.keys
        inc e
        inc l
        djnz .row
        ret
; A has a bit for each new key of the row at HL.
.keys:  push af
        ld a,l
        sub OLDKEY & 0xFF
        add a,a
        add a,a
        add a,a
        ld c,a
        pop af
.key:   srl a
        call c,key_pressed
        inc c
        or a
        jr nz,.key
        ret

; TRAP_KEY sets carry for a click, and clears Z with HL at a TRPTBL entry if the key is an event.
key_pressed:
        push_all
        ld a,c
        call H_KEYC
        ld a,c
        cp MODIFIER_ROW * 8
        call nc,H_KYEA
        trap TRAP_KEY
        push af
        call nz,raise_event
        pop af
        call c,click
pop_all:
        pop af
        pop bc
        pop de
        pop hl
        ret

click:  ld a,(CLIKSW)
        or a
        ret z
        ld hl,CLIKFL
        ld a,(hl)
        or a
        ret nz
        ld (hl),CLICK_BIT + 1
.sound: ld a,CLICK_BIT + 1
        out (PPI_CONTROL),a
        ld b,12
.wait:  djnz .wait
        dec a
        out (PPI_CONTROL),a
        ret

read_matrix:
        ld hl,NEWKEY
        in a,(PPI_ROW)
        and 0xF0
        ld c,a
        ld b,KEY_ROWS
.row:   ld a,c
        out (PPI_ROW),a
        inc c
        in a,(PPI_COLUMNS)
        cp (hl)
        ld (hl),a
        call nz,delay_repeat
        inc l
        djnz .row
        ret

#addr 0x1452
; 86
snsmat: di
        ld c,a
        in a,(PPI_ROW)
        and 0xF0
        add a,c
        out (PPI_ROW),a
        ei
        in a,(PPI_COLUMNS)
        ret

#addr 0x046F
breakx: in a,(PPI_ROW)
        and 0xF0
        or STOP_ROW
        out (PPI_ROW),a
        in a,(PPI_COLUMNS)
        and 0x10
        ret nz
        in a,(PPI_ROW)
        dec a
        out (PPI_ROW),a
        in a,(PPI_COLUMNS)
        and 0x02
        ret nz
        ; The scan is not to see this press again.
        push hl
        call kilbuf
        ld hl,OLDKEY + STOP_ROW
        res 4,(hl)
        pop hl
        scf
delay_repeat:
        ld a,(repeat_delay)
        ld (REPCNT),a
        ret

#addr 0x0468
kilbuf: ld hl,(PUTPNT)
        ld (GETPNT),hl
        ret
