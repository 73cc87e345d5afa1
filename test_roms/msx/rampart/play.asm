; The bat, the ball and the capsules. The name table is the map of the bricks.

LEFT_EDGE = 8
RIGHT_EDGE = 248
TOP_EDGE = 16
BAT_Y = 176
BALL_RADIUS = 3
BAT_SPEED = 4

; The kinds of capsule.
WIDE = 0
FIRE = 1
SPARE = 2
BRICKS_A_CAPSULE = 6
FIRE_FRAMES = 360

#bank variables
reach:  #res 1                  ; Half the bat's width.
pace:   #res 1                  ; In sixteenths of a dot for each frame.
owed:   #res 1
burning: #res 2                 ; The frames for which the ball still goes through bricks.
capsule_x: #res 1
capsule_y: #res 1               ; 0 while none is falling.
capsule_kind: #res 1
capsules: #res 1
until_capsule: #res 1

#bank rom
reset_play:
        xor a
        ld (is_served),a
        ld (capsule_y),a
        ld (owed),a
        ld hl,0
        ld (burning),hl
        ld a,128
        ld (bat_x),a
        ld a,16
        ld (reach),a
        ld a,(wall)
        add a,a
        add a,32
        ld (pace),a
        ld a,BRICKS_A_CAPSULE
        ld (until_capsule),a
        ld a,5
        jp aim_ball

carry_ball:
        ld a,(bat_x)
        ld h,a
        ld l,0
        ld (ball_x),hl
        ld h,BAT_Y - BALL_RADIUS
        ld (ball_y),hl
        ret

move_bat:
        xor a
        call GTSTCK
        or a
        jr nz,.steer
        inc a
        call GTSTCK
.steer: ld b,0
        cp 2
        jr c,.move
        cp 5
        jr z,.move
        ld b,BAT_SPEED
        jr c,.move
        ld b,-BAT_SPEED
.move:  ld a,(reach)
        add a,LEFT_EDGE
        ld c,a
        ld a,(bat_x)
        add a,b
        cp c
        jr nc,.right
        ld a,c
.right: neg                     ; The field is as far from 256 as from 0.
        cp c
        jr nc,.inside
        ld a,c
.inside:
        neg
        ld (bat_x),a
        ret

; A dot at a time, so that it passes through nothing.
move_ball:
        ld hl,(burning)
        ld a,h
        or l
        jr z,.cold
        dec hl
        ld (burning),hl
.cold:  ld a,(pace)
        ld hl,owed
        add a,(hl)
.dot:   ld (owed),a
        sub 16
        ret c
        push af
        call move_sideways
        call move_vertically
        pop af
        jr .dot

move_sideways:
        ld hl,(ball_x)
        ld de,(step_x)
        add hl,de
        ld e,h
        ld a,(ball_y + 1)
        ld d,a
        push hl
        call collide
        pop de
        ld hl,step_x
        jr c,reverse
        ld (ball_x),de
        ret

move_vertically:
        ld hl,(ball_y)
        ld de,(step_y)
        add hl,de
        ld d,h
        ld a,(ball_x + 1)
        ld e,a
        push hl
        call collide
        pop de
        ld hl,step_y
        jr c,reverse
        ld (ball_y),de
        ld a,(step_y + 1)
        rlca
        ret c
        ld a,d
        sub BAT_Y - BALL_RADIUS
        cp 7
        ret nc
        ld a,(ball_x + 1)
        ld b,BALL_RADIUS
        call on_bat
        ret nc
        ; The further from the bat's middle, the flatter the ball leaves. Each return is a little quicker.
        ld h,0
        ld l,a
        add hl,hl
        add hl,hl
        add hl,hl
        ld b,0
        ld a,-1
.zone:  inc a
        or a
        sbc hl,bc
        jr nc,.zone
        call aim_ball
        ld hl,pace
        ld a,(hl)
        cp 56
        adc a,0
        ld (hl),a
        ld e,190
        jp ring

; The word at HL.
reverse:
        xor a
        sub (hl)
        ld (hl),a
        inc hl
        ld a,0
        sbc a,(hl)
        ld (hl),a
        ret

; Sets carry if column A is over the bat, widened by B on each side. Returns how far along in A, and the width in C.
on_bat: ld c,a
        ld a,(reach)
        add a,b
        ld b,a
        add a,c
        ld hl,bat_x
        sub (hl)
        ld c,b
        sla c
        cp c
        ret

; Sends it up on way A, from 0 at the far left to 7.
aim_ball:
        add a,a
        add a,a
        ld e,a
        ld d,0
        ld hl,.ways
        add hl,de
        ld de,step_x
        ld bc,4
        ldir
        ret
#ruledef {
    way {across: i16},{up: i16} => $le(across) @ $le((-up)`16)
}
.ways:  way -222,128
        way -181,181
        way -128,222
        way -62,248
        way 62,248
        way 128,222
        way 181,181
        way 222,128

; Sets carry if a ball at (E, D) would bounce off the frame or a brick.
collide:
        ld a,e
        cp LEFT_EDGE + BALL_RADIUS
        ret c
        cp RIGHT_EDGE - BALL_RADIUS + 1
        ccf
        ret c
        ld a,d
        cp TOP_EDGE + BALL_RADIUS
        ret c
        cp MESSAGE_ROW * 8
        ret nc
        and 0xF8
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld a,e
        rrca
        rrca
        rrca
        and 0x1F
        ld c,a
        ld b,NAMES >> 8
        add hl,bc
        call RDVRM
        cp BRICK
        ccf
        ret nc

; Character A at HL is one half of a brick. Stone takes two blows, and a burning ball goes through.
        ld c,a
        rrca
        jr nc,.left_half
        dec hl
        dec c
.left_half:
        ld a,(burning)
        ld b,a
        ld a,(burning + 1)
        or b
        jr z,.cold
        call break_brick
        or a
        ret
.cold:  ld a,c
        cp STONE
        jr z,.crack
        call break_brick
        scf
        ret
.crack: ld a,CRACKED
        call put_brick
        ld e,40
        call ring
        scf
        ret

; Brick C at HL, which the ball has met at (E, D).
break_brick:
        push bc
        ld bc,2
        ld a," "
        call FILVRM
        call drop_capsule
        pop bc
        ld a,c
        sub BRICK
        add a,a
        add a,a
        add a,60
        ld e,a
        call ring
        ld hl,bricks
        dec (hl)
        ld a,(wall)
        inc a
        jp add_score

; At (E, D), if one is due and none is falling.
drop_capsule:
        ld hl,until_capsule
        dec (hl)
        ret nz
        inc (hl)
        ld a,(capsule_y)
        or a
        ret nz
        ld (hl),BRICKS_A_CAPSULE
        ld (capsule_x),de
        ld hl,capsules
        inc (hl)
        ld a,(hl)
        and 7
        ld e,a
        ld d,0
        ld hl,.order
        add hl,de
        ld a,(hl)
        ld (capsule_kind),a
        ret
.order: #d8 FIRE, WIDE, FIRE, WIDE, FIRE, FIRE, SPARE, WIDE

move_capsule:
        ld hl,capsule_y
        ld a,(hl)
        or a
        ret z
        inc (hl)
        cp BAT_Y - 4
        ret c
        cp BAT_Y + 12
        jr nc,.gone
        ld a,(capsule_x)
        ld b,6
        call on_bat
        ret nc
        ld hl,sparkle
        call start_tune
        ld a,0x10
        call add_score
        call .take
.gone:  xor a
        ld (capsule_y),a
        ret
.take:  ld a,(capsule_kind)
        cp FIRE
        jr z,.fire
        jr nc,.spare
        ld a,24
        ld (reach),a
        ret
.fire:  ld hl,FIRE_FRAMES
        ld (burning),hl
        ret
.spare: ld hl,balls
        ld a,(hl)
        cp 9
        adc a,0
        ld (hl),a
        jp show_numbers

; A is in decimal, and in tens.
add_score:
        ld hl,score
        add a,(hl)
        daa
        ld (hl),a
        inc hl
        ld a,(hl)
        adc a,0
        daa
        ld (hl),a
        jp show_numbers
