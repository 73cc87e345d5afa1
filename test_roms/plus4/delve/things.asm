; All that moves a whole cell at a time: rocks, bombs, the bridge, the monster in the acid, and the tank's shells.

TOP_ROW = SCREEN + 6 * 40
BOTTOM_ROW = SCREEN + 23 * 40
MUZZLE  = SCREEN + 4 * 40 + 36

#bank variables
scans:  #res 1
reload: #res 1
gate:   #res 2
hatch:  #res 2

#bank program
; Three rows a frame, from the bottom up, so that nothing falls twice.
move_things:
    jsr .row
    jsr .row
.row:
    ldy #38
.cell:
    lda (scanned),y
    cmp #ROCK
    bcc .next
    cmp #GAP
    bcs .next
    sty saved_y
    jsr move_thing
    ldy saved_y
.next:
    dey
    bne .cell
    sec
    lda scanned
    sbc #40
    sta scanned
    bcs .same_page
    dec scanned + 1
.same_page:
    cmp #lo(TOP_ROW - 40)
    bne start_scan.done
start_scan:
    inc scans
    lda #lo(BOTTOM_ROW)
    sta scanned
    lda #hi(BOTTOM_ROW)
    sta scanned + 1
.done:
    rts

; Thing A in column Y. Its routine gets `here`, what is below it in A, and itself in X.
move_thing:
    tax
    lda .routines_high - ROCK,x
    sta cell + 1
    lda .routines_low - ROCK,x
    sta cell
    tya
    clc
    adc scanned
    sta here
    lda scanned + 1
    adc #0
    sta here + 1
    ldy #40
    lda (here),y
    jmp [cell]
.routines_low:
    #d8 lo(loosen), lo(ripen), lo(ripen), lo(ripen), lo(fall), lo(drop_bomb), lo(ripen), lo(ripen), lo(fall), lo(fade)
    #d8 lo(leap), lo(crack), lo(ripen), lo(ripen), lo(ripen), lo(ripen)
.routines_high:
    #d8 hi(loosen), hi(ripen), hi(ripen), hi(ripen), hi(fall), hi(drop_bomb), hi(ripen), hi(ripen), hi(fall), hi(fade)
    #d8 hi(leap), hi(crack), hi(ripen), hi(ripen), hi(ripen), hi(ripen)

loosen:
    cmp #EMPTY
    beq ripen
    rts

; The thing becomes the next one.
ripen:
    inx
    txa
    bne put_here

fade:
    lda #EMPTY
; Puts A at `here` in its colour, and clears Y.
put_here:
    ldy #0
    sta (here),y
    tay
    lda here
    sta colour
    lda here + 1
    eor #0x04
    sta colour + 1
    lda colours - EMPTY,y
    ldy #0
    sta (colour),y
    rts

fall:
    cmp #EMPTY
    bne .land
    jsr put_here
    ldy #DOWN
    jsr step_here
    txa
    jmp put_here
.land:
    pha
    lda #ROCK
    cpx #FALLING_ROCK
    beq .rest
    lda #BLAST
.rest:
    jsr put_here
    ldx #THUD
    jsr start_effect
    pla
    cmp #ACTOR
    bcc .done
    cmp #ACTOR + 2
    bcc .miner
    jmp destroy_robot
.miner:
    lda #CRUSHED
    sta fate
.done:
    rts

drop_bomb:
    cmp #EMPTY
    bne .done
    lda jewels
    cmp #3
    beq .done
    jsr random
    ldx pit
    cmp bomb_chances,x
    bcs .done
    ldy #DOWN
    jsr step_here
    lda #BOMB
    jmp put_here
.done:
    rts

; A plank that the miner has touched gives way.
crack:
    ldy #UP
    jsr step_here
    and #0xFE
    cmp #ACTOR
    bne drop_bomb.done
    ldy #DOWN
    jsr step_here
    jmp ripen

; The monster snaps above the bridge for a quarter of the time.
leap:
    ldy #UP
    jsr step_here
    jsr step_here
    tax
    lda scans
    and #0x0C
    beq .snap
    cpx #JAWS
    bne .done
    jmp fade
.snap:
    cpx #EMPTY
    bne .bite
    lda #JAWS
    jmp put_here
.bite:
    txa
    and #0xFE
    cmp #ACTOR
    bne .done
    lda #CAUGHT
    sta fate
.done:
    rts

close_hatch:
    lda jewels
    bne .done
    lda hatch
    sta here
    lda hatch + 1
    sta here + 1
    ldy #0
    lda (here),y
    cmp #EMPTY
    bne .done
    lda #GATE
    jmp put_here
.done:
    rts

move_tank:
    dec reload
    bne move_shell
    ldx pit
    lda reload_frames,x
    sta reload
aim_shell:
    lda #lo(MUZZLE)
    sta shell
    lda #hi(MUZZLE)
    sta shell + 1
; It takes the top off the first column of the mountain that it meets.
move_shell:
    lda shell + 1
    beq .done
    sta here + 1
    lda shell
    sta here
    lda #SKY
    jsr put_here
    ldy #LEFT
    jsr step_here
    cmp #SKY
    bne .hit
    dec shell
    lda #SHELL
    jmp put_here
.hit:
    sty shell + 1
    cmp #SHIP
    bcc .climb
    lda #SHELLED
    sta fate
.done:
    rts
.climb:
    ldy #UP
    jsr step_here
    cmp #MOUNTAIN
    bcc .top
    cmp #MOUNTAIN + 3
    bcc .climb
.top:
    ldy #DOWN
    jsr step_here
    lda #SKY
    jsr put_here
    ldx #THUD
    jmp start_effect

; The ship rises through its own glyphs, which are in columns of two.
lift_ship:
    ldx #LIFT_OFF
    jsr start_effect
    lda #16
    sta work
.dot:
    ldx #0
.line:
    txa
    and #15
    cmp #15
    lda #0
    bcs .put
    lda FONT + 8 * SHIP + 1,x
.put:
    sta FONT + 8 * SHIP,x
    inx
    cpx #48
    bne .line
    ldx #4
    jsr pause
    dec work
    bne .dot
    rts
