; Rampart's pictures and pages. The BIOS prints as in SCREEN 1, while the VDP is in the mode of SCREEN 2 with the same
; characters in each third, which gives each line of a character its own colours.

; Characters. A brick is two wide.
FRAME = 0x80
BATTLEMENT = 0x81
BRICK = 0x82
STONE = BRICK + 12
CRACKED = STONE + 2
BRICK_KINDS = 8
THIRD = 0x800
MESSAGE_ROW = 16

; Sprite patterns.
BALL_SHAPE = 0
BAT_LEFT_SHAPE = 4
BAT_RIGHT_SHAPE = 8
BAT_MIDDLE_SHAPE = 12
CAPSULE_SHAPE = 16

; In a text, the cursor goes there.
#ruledef {
    at {row: u8},{column: u8} => 0x1B59 @ (row + 32)`8 @ (column + 32)`8
}

#bank variables
characters: #res THIRD

#bank rom
open_screen:
        xor a
        ld (CLIKSW),a
        inc a
        ld (BAKCLR),a
        ld (BDRCLR),a
        ld a,32
        ld (LINL32),a
        call INIT32
        call DISSCR
        ld hl,0
        ld de,characters
        ld bc,FRAME * 8
        call LDIRMV
        ld hl,frame_shapes
        ld de,characters + FRAME * 8
        ld bc,16
        ldir
        ld a,BRICK_KINDS - 1
        ld hl,brick_shape
        ld bc,16
        call repeat
        ld hl,cracked_shape
        ldir
        ld de,0
        call load_thirds

        ld hl,letter_colours
        ld de,characters
        ld bc,8
        ld a,FRAME
        call repeat
        ld hl,frame_colours
        ld bc,16
        ldir
        ld b,BRICK_KINDS
.kind:  push bc
        ld bc,8
        ld a,2
        call repeat
        add hl,bc
        pop bc
        djnz .kind
        ld de,COLOURS
        call load_thirds

        ld hl,sprite_shapes
        ld de,SPRITE_PATTERNS
        ld bc,sprite_shapes.end - sprite_shapes
        call LDIRVM
        call clear_page
        ld bc,0x0200
        call WRTVDP
        ld bc,0xFF03
        call WRTVDP
        ld bc,0x0304
        call WRTVDP
        ld bc,0xE201            ; Display and interrupt on, 16 by 16 sprites.
        jp WRTVDP

; Copies the BC bytes at HL to DE and on, A times. Keeps HL and BC.
repeat: push hl
        push bc
        ldir
        pop bc
        pop hl
        dec a
        jr nz,repeat
        ret

; Copies the used part of `characters` to each third of the table at DE.
load_thirds:
        ld b,3
.third: push bc
        push de
        ld hl,characters
        ld bc,(CRACKED + 2) * 8
        call LDIRVM
        pop hl
        ld de,THIRD
        add hl,de
        ex de,hl
        pop bc
        djnz .third
        ret

; Leaves the frame, with nothing in it.
clear_page:
        ld hl,SPRITES
        ld a,NO_MORE_SPRITES
        call WRTVRM
        ld hl,NAMES
        ld bc,32
        ld a," "
        call FILVRM
        ld hl,NAMES + 32
        ld bc,32
        ld a,BATTLEMENT
        call FILVRM
        ld hl,NAMES + 2 * 32
        call SETWRT
        ld c,22
.row:   ld a,FRAME
        call send
        ld b,30
.space: ld a," "
        call send
        djnz .space
        ld a,FRAME
        call send
        dec c
        jr nz,.row
        ret

clear_message:
        ld hl,NAMES + MESSAGE_ROW * 32 + 1
        ld bc,30
        ld a," "
        jp FILVRM

; The brick whose left half is A, at HL.
put_brick:
        push af
        call SETWRT
        pop af
        call send
        inc a
send:   out (VDP_DATA),a
        ret

show_title:
        call show_name
        ld hl,instructions
        call print
        ld hl,SPRITES
        call SETWRT
        ld hl,(14 * 8 + 4) << 8 | 40
        xor a
.capsule:
        push af
        call send_capsule
        ld a,h
        add a,16
        ld h,a
        pop af
        inc a
        cp SPARE + 1
        jr nz,.capsule
        ld a,NO_MORE_SPRITES
        jp send

show_ending:
        call show_name
        ld hl,farewell
        jp print

; Each row of the name is in another kind of brick, a half for each dot.
show_name:
        call clear_page
        ld hl,NAMES + 3 * 32 + 1
        ld de,name
        ld c,BRICK
.row:   call SETWRT
        ld b,30
.dot:   ld a,(de)
        inc de
        cp " "
        jr z,.put
        ld a,b
        and 1
        or c
.put:   call send
        djnz .dot
        push de
        ld de,32
        add hl,de
        pop de
        inc c
        inc c
        ld a,c
        cp BRICK + 10
        jr nz,.row

show_status:
        ld hl,heading
        call print
show_numbers:
        ld hl,NAMES + 6
        ld de,(score)
        call .number
        ld hl,NAMES + 18
        ld de,(best)
        call .number
        ld hl,NAMES + 31
        call SETWRT
        ld a,(balls)
        jr .digit
.number:
        call SETWRT
        ld a,d
        call .digits
        ld a,e
.digits:
        push af
        rrca
        rrca
        rrca
        rrca
        call .digit
        pop af
.digit: and 0x0F
        add a,"0"
        jp send

show_sprites:
        ld hl,SPRITES
        call SETWRT
        ld hl,(burning)
        ld a,h
        or l
        ld bc,BALL_SHAPE << 8 | 15
        jr z,.ball
        ld c,9
.ball:  ld a,(ball_x + 1)
        sub BALL_RADIUS
        ld l,a
        ld a,(ball_y + 1)
        sub BALL_RADIUS
        ld h,a
        call send_sprite
        ld hl,(capsule_x)
        ld a,h
        or a
        ld a,(capsule_kind)
        call nz,send_capsule
        ld a,(reach)
        ld d,a
        ld a,(bat_x)
        ld e,a
        sub d
        ld l,a
        ld h,BAT_Y
        ld bc,BAT_LEFT_SHAPE << 8 | 7
        call send_sprite
        ld a,e
        add a,d
        sub 16
        ld l,a
        ld b,BAT_RIGHT_SHAPE
        call send_sprite
        ld a,e
        sub 8
        ld l,a
        ld b,BAT_MIDDLE_SHAPE
        call send_sprite
        ld a,NO_MORE_SPRITES
        jp send

; Kind A, with its middle at (L, H). Keeps HL.
send_capsule:
        push hl
        ld c,a
        add a,a
        add a,a
        add a,CAPSULE_SHAPE
        ld b,0
        ld hl,.colours
        add hl,bc
        ld c,(hl)
        ld b,a
        pop hl
        push hl
        ld de,-0x0408
        add hl,de
        call send_sprite
        pop hl
        ret
.colours:
        #d8 7, 9, 3

; At (L, H), with pattern B and colour C. The VDP shows a sprite one line lower than it is told.
send_sprite:
        ld a,h
        dec a
        call send
        ld a,l
        call send
        ld a,b
        call send
        ld a,c
        jp send

frame_shapes:
        #d 0xFBFBFB00DFDFDF00, 0x3C3C3CFFFBFBFB00
brick_shape:
        #d 0xFFFFFFFFFFFFFF00, 0xFEFEFEFEFEFEFE00
cracked_shape:
        #d 0xFDFBFCF7EFDFFF00, 0xFEDE3E7EBECEF600
letter_colours:
        #d 0xF1F1F1F171717151
frame_colours:
        #d 0x5141414151414141, 0xF1E1E1E151414141
        #d 0x9181818181816161   ; The kinds of brick.
        #d 0xB191919191918181
        #d 0xF1B1B1B1B1A1A1A1
        #d 0x312121212121C1C1
        #d 0x7151515151514141
        #d 0x91D1D1D1D1D14141
        #d 0xF1F1E1E1E1E1E1E1
        #d 0xE1E1E1E1E1E1E1E1
sprite_shapes:
        #d 0x78FCFCFCFC78, 0`208
        #d 0x376F6F6F6F37, 0`80, 0xFFFFFFFFFFFF, 0`80
        #d 0xFFFFFFFFFFFF, 0`80, 0xECF6F6F6F6EC, 0`80
        #d 0xFFFFFFFFFFFF, 0`80, 0xFFFFFFFFFFFF, 0`80
        #d 0x3F77E7C0E7773F, 0`72, 0xFCEEE703E7EEFC, 0`72
        #d 0x3F7CFDFCFD7D3F, 0`72, 0xFC1EFF3FFFFEFC, 0`72
        #d 0x3F7EFEF8FE7E3F, 0`72, 0xFC7E7F1F7F7EFC, 0`72
.end:

name:   #d "##   #  #   # ##   #  ##  ### "
        #d "# # # # ## ## # # # # # #  #  "
        #d "##  ### # # # ##  ### ##   #  "
        #d "# # # # #   # #   # # # #  #  "
        #d "# # # # #   # #   # # # #  #  "
heading:
        at 0,0
        #d "SCORE 00000  BEST 00000  BALLS\0"
instructions:
        at 9,5
        #d "KNOCK DOWN FIVE WALLS."
        at 11,2
        #d "LEFT AND RIGHT MOVE THE BAT."
        at 14,8
        #d "A WIDER BAT"
        at 16,8
        #d "A BALL OF FIRE"
        at 18,8
        #d "A SPARE BALL"
        at 21,6
        #d "PRESS FIRE OR SPACE\r\n\0"
farewell:
        at 12,3
        #d "THE LAST WALL HAS FALLEN."
        at 15,5
        #d "THE CASTLE IS YOURS!\r\n\0"
invitation:
        at MESSAGE_ROW,5
        #d "FIRE OR SPACE TO SERVE\r\n\0"
well_done:
        at MESSAGE_ROW,8
        #d "THE WALL IS DOWN\r\n\0"
game_over:
        at MESSAGE_ROW,11
        #d "GAME  OVER\r\n\0"
