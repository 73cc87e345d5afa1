; The miner, who is actor 0, the robots, and his bullet.
;
; An actor stops only on whole cells, and enters only an empty one, so it never meets the background. While it moves
; it has two cells, whose two glyphs are its own and are redrawn each frame.

ACTORS  = 5
UP      = 0
DOWN    = 1
LEFT    = 2
RIGHT   = 3
DIG_FRAMES = 5
RETURN_TURNS = 250              ; in pairs of frames

#bank variables
actor_count: #res 1
place_low: #res ACTORS          ; the cell that it stands in, or is leaving
place_high: #res ACTORS
home_low: #res ACTORS
home_high: #res ACTORS
way:    #res ACTORS
dots:   #res ACTORS             ; how far it is out of its cell
rest:   #res ACTORS             ; how long the miner digs on, or a robot is away
facing: #res 1
was_firing: #res 1
bullet_way: #res 1
tries:  #res 1

#bank program
; By way.
offsets_low:
    #d8 -40, 40, -1, 1
offsets_high:
    #d8 -1, 0, -1, 0

; The robots take turns, and so go at half the miner's pace.
move_actors:
    ldx #0
    jsr move_miner
    ldx #0
    jsr draw_actor
    lda turn
    and #1
    tax
    inx
.robot:
    cpx actor_count
    bcs .done
    jsr move_robot
    inx
    inx
    bne .robot
.done:
    rts

move_miner:
    jsr shoot
    ldx #0
    lda dots
    beq .standing
    jmp advance
.standing:
    lda rest
    beq .free
    dec rest
    rts
.free:
    jsr find_actor
    ldy #40
    lda (here),y
    cmp #GAP
    bne .steer
    lda #DISSOLVED
    sta fate
    rts
.steer:
    lda held
    ldy #0
.way:
    lsr
    bcs .go
    iny
    cpy #4
    bne .way
    rts
.go:
    sty way
    cpy #LEFT
    bcc .look
    sty facing
.look:
    jsr look_ahead
    cmp #EMPTY
    beq .enter
    cmp #EARTH
    beq .dig
    cmp #GEM
    beq .gem
    cmp #JEWEL
    beq .jewel
    cmp #JAWS
    beq .caught
    cmp #ACTOR + 2
    bcs .caught
    cmp #SHIP + 3
    bne .done
    lda jewels
    bne .done
    lda #BOARDED
    sta fate
.done:
    rts
.caught:
    lda #CAUGHT
    sta fate
    rts
.dig:
    lda #EMPTY
    jsr put_here
    lda #DIG_FRAMES
    sta rest
    ldx #DIGGING
    jmp start_effect
.jewel:
    jsr take_jewel
    lda #0x20
    bne .take
.gem:
    lda #0x05
.take:
    jsr add_score
    ldx #TREASURE
    jsr start_effect
.enter:
    inc dots
    rts

; The first wakes the bombs. The last opens the gate to the acid pool, and closes the way in.
take_jewel:
    ldx #BOMBS
    dec jewels
    bne .tell
    lda gate
    sta here
    lda gate + 1
    sta here + 1
    lda #EMPTY
    jsr put_here
    ldx #GO_BACK
.tell:
    jmp tell

; A robot wanders, and turns back only in a dead end. One that was destroyed comes back at its home.
move_robot:
    lda rest,x
    beq .present
    dec rest,x
    bne .done
    lda home_low,x
    sta place_low,x
    lda home_high,x
    sta place_high,x
    jsr find_actor
    lda (here),y
    cmp #EMPTY
    beq draw_actor
    inc rest,x
.done:
    rts
.present:
    lda dots,x
    beq .choose
    jsr advance
    jmp draw_actor
.choose:
    lda way,x
    eor #1
    sta work
    lda #4
    sta tries
    jsr random
    lsr
    lsr
    sta way,x
.try:
    inc way,x
    lda way,x
    and #3
    sta way,x
    cmp work
    beq .next
    jsr .enter
    beq draw_actor
.next:
    dec tries
    bne .try
    lda work
    sta way,x
    jsr .enter
    jmp draw_actor
; Sets Z if it has set off.
.enter:
    jsr look_ahead
    cmp #EMPTY
    bne .blocked
    inc dots,x
    lda #0
    rts
.blocked:
    and #0xFE
    cmp #ACTOR
    bne .done
    lda #CAUGHT
    sta fate
    rts

; Redraws the glyphs of actor X, and puts them in its cells: the first in the upper or left one.
draw_actor:
    txa
    asl
    asl
    asl
    asl
    ora #lo(8 * ACTOR)
    sta text
    lda #hi(FONT + 8 * ACTOR)
    sta text + 1
    ldy #15
    lda #0
.erase:
    sta (text),y
    dey
    bpl .erase
    lda way,x
    lsr
    lda dots,x
    bcs .shift
    eor #7
    adc #1
    and #7
.shift:
    sta work
    stx saved_x
    jsr choose_shape
    ldy saved_x
    lda way,y
    cmp #LEFT
    bcs .sideways
    ldy work
.line:
    lda shapes,x
    sta (text),y
    iny
    inx
    txa
    and #7
    bne .line
    beq .place
.sideways:
    lda #0
    sta colour
    lda shapes,x
    ldy work
    beq .shifted
.dot:
    lsr
    ror colour
    dey
    bne .dot
.shifted:
    sta (text),y
    lda colour
    ldy #8
    sta (text),y
    inc text
    inx
    txa
    and #7
    bne .sideways
.place:
    ldx saved_x
    txa
    asl
    ora #ACTOR
    sta work
    lda dots,x
    beq .own_cell
    lda way,x
    and #1
    ora work
    pha
    eor #1
    sta work
    jsr look_ahead
    pla
    jsr put_here
.own_cell:
    jsr find_actor
    lda work
    jmp put_here

; Returns in X the offset of actor X's shape. Its legs move as it goes.
choose_shape:
    lda dots,x
    and #4
    asl
    cpx #0
    bne .robot
    ldx facing
    cpx #RIGHT
    beq .done
    ora #16
    bne .done
.robot:
    ora #32
.done:
    tax
    rts

; Takes actor X a dot further.
advance:
    inc dots,x
    lda dots,x
    cmp #8
    bne .done
    jsr remove_actor
    jsr look_ahead
    lda here
    sta place_low,x
    lda here + 1
    sta place_high,x
.done:
    rts

; Empties the cells of actor X.
remove_actor:
    lda dots,x
    beq .own_cell
    lda #0
    sta dots,x
    jsr look_ahead
    lda #EMPTY
    sta (here),y
.own_cell:
    jsr find_actor
    lda #EMPTY
    sta (here),y
    rts

; Points `here` at the cell of actor X, and clears Y.
find_actor:
    lda place_low,x
    sta here
    lda place_high,x
    sta here + 1
    ldy #0
    rts

; Points `here` at the cell that actor X is turned to, and returns what is in it. Clears Y.
look_ahead:
    jsr find_actor
    ldy way,x
; The same for the cell next to `here` on way Y.
step_here:
    clc
    lda here
    adc offsets_low,y
    sta here
    lda here + 1
    adc offsets_high,y
    sta here + 1
    ldy #0
    lda (here),y
    rts

; A is one of a robot's glyphs.
destroy_robot:
    and #15
    lsr
    tax
    jsr remove_actor
    lda #RETURN_TURNS
    sta rest,x
    lda #BLAST
    jsr put_here
    ldx #EXPLOSION
    jsr start_effect
    lda #0x10
    jmp add_score

; One bullet at a time, and one for each press.
shoot:
    lda held
    ldy was_firing
    sta was_firing
    cpy #FIRE
    bcs .done
    cmp #FIRE
    bcc .done
    lda bullet + 1
    bne .done
    lda way
    sta bullet_way
    ldx #SHOT
    jsr start_effect
    ldx #0
    jsr find_actor
    lda dots
    beq fly_on
    jsr look_ahead
    jmp fly_on
.done:
    rts

move_bullet:
    lda turn
    lsr
    bcs shoot.done
    lda bullet + 1
    beq shoot.done
    sta here + 1
    lda bullet
    sta here
    lda #EMPTY
    jsr put_here
fly_on:
    lda #0
    sta bullet + 1
    ldy bullet_way
    jsr step_here
    cmp #ACTOR + 2
    bcs destroy_robot
    cmp #EMPTY
    bne shoot.done
    lda here
    sta bullet
    lda here + 1
    sta bullet + 1
    lda #BULLET
    jmp put_here
