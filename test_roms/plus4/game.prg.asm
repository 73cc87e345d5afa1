; Delve: dig down to the three jewels, and get back to the ship before the tank has shot its way through the mountain.
;
; It fits a C16 and is written as C16 games are: the ROMs stay on, the KERNAL prints, reads keys and keeps the best
; score, the interrupt is hooked at $0314, and the screen is the map.

#include "program.asm"

SETMSG  = 0xFF90
SETLFS  = 0xFFBA
SETNAM  = 0xFFBD
LOAD    = 0xFFD5
SAVE    = 0xFFD8
VOICE_1 = 0xFF0E

SCREEN  = 0x0C00
MESSAGE = SCREEN + 40
FONT    = 0x3800
PITS    = 3

here    = 0xD0                  ; a cell of the screen
cell    = 0xD2
colour  = 0xD4
text    = 0xD6
scanned = 0xD8                  ; the row that `move_things` has come to
shell   = 0xDA                  ; these two are cells, with a high byte of 0 while nothing flies
bullet  = 0xDC
tune    = 0xDE
frames  = 0xE0
held    = 0xE1                  ; the controls
work    = 0xE2
saved_x = 0xE3
saved_y = 0xE4

; Behind the font's 128 glyphs.
#bankdef variables { addr = FONT + 0x400, size = 0x100 }
score:  #res 2                  ; in decimal, and in tens
best:   #res 2
lives:  #res 1
pit:    #res 1
jewels: #res 1                  ; those that are left
fate:   #res 1                  ; 0 while he digs on
seed:   #res 2
turn:   #res 1

; Fates, which also number the messages that tell them.
BOARDED = 1
CRUSHED = 2
CAUGHT  = 3
DISSOLVED = 4
SHELLED = 5

#bank program
    lda #0
    tax
.clear:
    sta score,x
    inx
    bne .clear
    jsr SETMSG
    lda #lo(record_name.end - record_name.plain)
    ldx #lo(record_name.plain)
    jsr name_record
    lda #0
    ldx #lo(best)
    ldy #hi(best)
    jsr LOAD
    jsr load_font
    sei
    lda #0
    sta BORDER
    lda #hi(FONT)
    sta FONT_SELECT
    lda #FONT_IN_RAM
    sta DOTS_SELECT
    lda #lo(interrupt)
    sta IRQ_VECTOR
    lda #hi(interrupt)
    sta IRQ_VECTOR + 1
    cli

title:
    jsr show_title
    jsr wait_fire
    lda #0
    sta score
    sta score + 1
    sta pit
    lda #4
    sta lives
new_pit:
    jsr build_pit
    jsr show_status
    ldx #READY
    jsr tell
    jsr wait_fire
    ldx #GO_DOWN
    jsr tell
play:
    jsr next_frame
    jsr read_controls
    inc turn
    jsr move_actors
    jsr move_bullet
    jsr move_things
    jsr move_tank
    jsr close_hatch
    ldx fate
    beq play
    jsr tell
    lda fate
    cmp #BOARDED
    beq escape

    ldx #MINER_LOST
    jsr start_effect
    ldx #0
    jsr remove_actor
    lda #BLAST
    jsr put_here
    ldx #100
    jsr pause
    dec lives
    bne new_pit
    jsr show_status
    ldx #GAME_OVER
    jsr tell
    jsr keep_score
    jsr wait_fire
    jmp title

; What is left of the mountain is the bonus.
escape:
    ldx #0
    jsr remove_actor
    jsr lift_ship
.bonus:
    jsr aim_shell
.fly:
    jsr move_shell
    lda shell + 1
    bne .fly
    lda fate
    cmp #BOARDED
    bne .counted
    lda #0x02
    jsr add_score
    ldx #3
    jsr pause
    jmp .bonus
.counted:
    ldx #fanfare - tunes
    jsr start_tune
    ldx #75
    jsr pause
    inc pit
    lda pit
    cmp #PITS
    beq .life
    jmp new_pit
.life:
    lda #0x50
    jsr add_score
    dec lives
    bne .life
    jsr keep_score
    jsr show_ending
    jsr wait_fire
    jmp title

keep_score:
    lda best
    cmp score
    lda best + 1
    sbc score + 1
    bcs .done
    lda score
    sta best
    lda score + 1
    sta best + 1
    lda #lo(record_name.end - record_name)
    ldx #lo(record_name)
    jsr name_record
    lda #lo(best)
    sta text
    lda #hi(best)
    sta text + 1
    lda #text
    ldx #lo(best + 2)
    ldy #hi(best + 2)
    jmp SAVE
.done:
    rts

; Names the file of the best score, on drive 8: A letters from X in the name's page.
name_record:
    ldy #hi(record_name)
    jsr SETNAM
    lda #1
    ldx #8
    ldy #0
    jmp SETLFS
record_name:
    #d "@0:"
.plain:
    #d "DELVE BEST"
.end:
#assert hi(record_name) == hi(record_name.plain)

wait_fire:
    jsr next_frame
    jsr read_controls
    cmp #FIRE
    bcs wait_fire
.released:
    jsr next_frame
    jsr read_controls
    cmp #FIRE
    bcc .released
    sta was_firing
    rts

; For X frames.
pause:
    jsr next_frame
    dex
    bne pause
    rts

next_frame:
    lda frames
.wait:
    cmp frames
    beq .wait
    rts

; The sky has a background of its own. The interrupt below the picture also runs the sound.
interrupt:
    lda IRQ_FLAGS
    sta IRQ_FLAGS
    lda COMPARE
    bmi .bottom
    lda #0
    sta BACKGROUND
    lda #0xD0
    sta COMPARE
    jmp END_IRQ
.bottom:
    lda sky
    sta BACKGROUND
    lda #44
    sta COMPARE
    inc frames
    jsr run_sound
    jmp END_IRQ

; Leaves the four directions in bits 0-3 of A and `held`, and fire in bit 6 or 7.
FIRE = 0x40
read_controls:
    lda #0xFF
    sta KEY_ROWS
    lda #0xF9
    sta KEY_LATCH
    eor #0x06
    eor KEY_LATCH
    sta held
    ldx #4
.key:
    lda key_rows,x
    jsr READ_KEYS
    and key_bits,x
    bne .next
    lda key_meanings,x
    ora held
    sta held
.next:
    dex
    bpl .key
    lda held
    rts
key_rows:
    #d8 0xDF, 0xDF, 0xBF, 0xBF, 0x7F
key_bits:
    #d8 0x08, 0x01, 0x01, 0x08, 0x10
key_meanings:
    #d8 1, 2, 4, 8, FIRE

random:
    lda seed
    asl
    asl
    sec
    adc seed
    sta seed
    eor seed + 1
    asl
    adc #0x3B
    sta seed + 1
    rts

#include "delve/actors.asm"
#include "delve/things.asm"
#include "delve/pages.asm"
#include "delve/sound.asm"
#include "delve/glyphs.asm"
#include "delve/pits.asm"
