; Cursor keys, joysticks, paddles and the touch pad.

CURSOR_ROW = 8

#addr 0x12AF
; Reads the pins of the first joystick port if A is 0, else the second's. Leaves interrupts off.
read_joystick:
        or a
        ld a,PSG_PORT_B
        di
        out (PSG_ADDRESS),a
        in a,(PSG_READ)
        jr nz,.second
        and 0xAF
        or 0x03
        jr .select
.second:
        and 0xDF
        or 0x4C
.select:
        out (PSG_WRITE),a
        jp read_psg_port

read_cursor_row:
        di
        in a,(PPI_ROW)
        and 0xF0
        or CURSOR_ROW
        out (PPI_ROW),a
        ei
        in a,(PPI_COLUMNS)
        ret

; 163 for the space bar and 324 for a joystick's button
gttrig: dec a
        jp m,.space
        push af
        pop bc
        and 1
        trap TRAP_TRIGGER
        call read_joystick
        ei
        srl b
        ld b,0x10
        jr z,.test
        ld b,0x20
.test:  and b
        nop
        nop
        jr .answer
.space: call read_cursor_row
        and 1
        nop
        nop
        nop
.answer:
        sub 1
        sbc a,a
        ret

; A pulse on pin 8 starts a paddle's one-shot, and each count of its length is 12 microseconds.
gtpdl:  dec a
        srl a
        ld b,a
        ld a,0
        rla
        ld e,0x10
        or a
        jr z,.first
        ld e,0x20
.first: call read_joystick
        ld c,0x80
        inc b
.pin:   rlc c
        djnz .pin
        ld a,PSG_PORT_B
        call rdpsg
        or e
        out (PSG_WRITE),a
        xor e
        out (PSG_WRITE),a
        ld a,PSG_PORT_A
        out (PSG_ADDRESS),a
.count: in a,(PSG_READ)
        and c
        jr z,.done
        inc b
        jp nz,.count
        dec b
.done:  ld a,b
        ei
        ret

; No port can hold a touch pad, so it is never touched and keeps its last position.
gtpad:  and 3
        dec a
        jr z,.across
        dec a
        ld a,(PADY)
        ret z
        xor a
        ret
.across:
        ld a,(PADX)
        ret

#addr 0x11EE
; 214 for the keys and 298 for a joystick. A joystick leaves its number less 2 in B, and games go on counting with that.
gtstck: dec a
        jp m,.keys
        ld b,a
        dec b
        call read_joystick
        ei
        nop
        ld hl,.joystick_directions
        jr .look_up
.keys:  call read_cursor_row
        rrca
        rrca
        rrca
        rrca
        ld hl,.key_directions
.look_up:
        pause 13
        and 0x0F
        ld d,0
        ld e,a
        add hl,de
        ld a,(hl)
        ret
; From the switches right, left, down, up, each 0 when closed.
.joystick_directions:
        #d8 0, 5, 1, 0, 3, 4, 2, 3, 7, 6, 8, 7, 0, 5, 1, 0
; From the keys right, down, up, left.
.key_directions:
        #d8 0, 3, 5, 4, 1, 2, 0, 3, 7, 0, 6, 5, 8, 1, 7, 0
