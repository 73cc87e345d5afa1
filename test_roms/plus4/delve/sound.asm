; Tunes on TED's first voice, and effects on its second. The interrupt runs both.

SQUARE_1 = 0x10
SQUARE_2 = 0x20
NOISE_2 = 0x40
VOLUME  = 4

#bank variables
sky:    #res 1
effect_voice: #res 1
effect_frames: #res 1
sweep:  #res 1
note_frames: #res 1

#bank program
; Effects, by their offset in the table.
DIGGING = 0
TREASURE = 5
SHOT    = 10
THUD    = 15
EXPLOSION = 20
MINER_LOST = 25
LIFT_OFF = 30
effects:                        ; the voice, the pitch's low and high bytes, its change each frame, and the frames
    #d8 NOISE_2, 0x60, 3, 8, 3
    #d8 SQUARE_2, 0x70, 3, 6, 12
    #d8 SQUARE_2, 0xC0, 3, -16, 8
    #d8 NOISE_2, 0x80, 2, -20, 5
    #d8 NOISE_2, 0xC0, 3, -10, 16
    #d8 NOISE_2, 0xF0, 3, -4, 55
    #d8 SQUARE_2, 0x00, 3, 3, 64

start_effect:
    lda effects,x
    sta effect_voice
    lda effects + 1,x
    sta VOICE_2
    lda effects + 2,x
    sta VOICE_2_HIGH
    lda effects + 3,x
    sta sweep
    lda effects + 4,x
    sta effect_frames
    rts

; The one at offset X in `tunes`.
start_tune:
    stx tune
    lda #1
    sta note_frames
    rts

run_sound:
    ldy #VOLUME
    lda note_frames
    beq .effect
    dec note_frames
    bne .sounding
    ldx tune
    lda tunes,x
    beq .effect
    sta note_frames
    lda tunes + 1,x
    sta VOICE_1
    lda tunes + 2,x
    ora #FONT_IN_RAM
    sta DOTS_SELECT
    inx
    inx
    inx
    stx tune
.sounding:
    lda note_frames
    cmp #2                      ; Notes are a frame apart.
    bcc .effect
    ldy #VOLUME | SQUARE_1
.effect:
    tya
    ldx effect_frames
    beq .set
    dec effect_frames
    ora effect_voice
    tay
    clc
    lda VOICE_2
    adc sweep
    sta VOICE_2
.set:
    sty SOUND
    rts

#ruledef {
    note {hertz: u16},{length: u8} => length @ $le((1023 - 110840 / hertz)`16)
}
tunes:
theme:
    note 220,12
    note 262,12
    note 330,12
    note 440,24
    note 392,12
    note 330,12
    note 294,12
    note 330,24
    note 262,12
    note 247,12
    note 220,36
    #d8 0
fanfare:
    note 523,6
    note 659,6
    note 784,6
    note 1047,12
    note 784,6
    note 1047,24
    #d8 0
anthem:
    note 392,12
    note 523,24
    note 659,12
    note 587,12
    note 523,12
    note 784,36
    note 880,12
    note 784,12
    note 659,12
    note 698,12
    note 587,12
    note 523,48
    #d8 0
