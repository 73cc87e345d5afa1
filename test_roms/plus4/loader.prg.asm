; A fast loader in small: it sends code to the 1541, which reads track 18's first sector off the surface and sends it back
; two bits at a time, without a handshake within a byte. It then prints the disk's name, and does it all again.

#include "program.asm"

PORT     = 0x01
SECOND   = 0xFF93
CIOUT    = 0xFFA8
UNLISTEN = 0xFFAE
LISTEN   = 0xFFB1
SECTOR   = 0x3000
LABEL    = SECTOR + 0x90
BYTE     = 0xD0
PIECE    = 32

; The port with all lines let go, and its bit that pulls ATN.
RELEASED = 0x08
ATN      = 0x04

main:
    ldy #0
.piece:
    ldx #"W"
    jsr memory_command
    lda #PIECE
    jsr CIOUT
    ldx #PIECE
.byte:
    lda drive_code,y
    jsr CIOUT
    iny
    dex
    bne .byte
    jsr UNLISTEN
    cpy #drive_code_end - drive_code
    bcc .piece

    ldy #0
    ldx #"E"
    jsr memory_command
    jsr UNLISTEN
    jsr receive_sector
    ldx #0
.letter:
    lda LABEL,x
    cmp #0xA0
    beq .end
    jsr CHROUT
    inx
    cpx #16
    bne .letter
.end:
    lda #13
    jsr CHROUT
    jmp main

; Begins command M-X, for the address that lies Y into the drive's code.
memory_command:
    lda #8
    jsr LISTEN
    lda #0x6F
    jsr SECOND
    lda #"M"
    jsr CIOUT
    lda #"-"
    jsr CIOUT
    txa
    jsr CIOUT
    tya
    jsr CIOUT
    lda #hi(drive_origin)
    jmp CIOUT

; The screen is off and the clock single, so that each cycle takes the same time.
receive_sector:
    sei
    lda #0x0B
    sta CONTROL_1
    lda #0xD2
    sta FONT_SELECT
.until_blank:
    lda RASTER
    cmp #0xFF
    bne .until_blank
.until_read:
    bit PORT
    bvs .until_read
    ldy #0
.byte:
    lda #RELEASED | ATN
    sta PORT
    jsr .pause
    lda #RELEASED
    sta PORT
    jsr .pause
    jsr .pause
    ldx #4
.pair:
    lda PORT
    asl
    rol BYTE
    asl
    rol BYTE
    nop
    nop
    dex
    bne .pair
    lda BYTE
    sta SECTOR,y
    iny
    bne .byte
    lda #0xD0
    sta FONT_SELECT
    lda #0x1B
    sta CONTROL_1
    cli
.pause:
    nop
    nop
    nop
    rts

drive_origin = 0x0500
job          = 0x02
job_track    = 0x0A
buffer       = 0x30
bits         = 0x85
data         = 0x0600
serial       = 0x1800
head         = 0x1C01

; It is a job of its own, which the controller starts on the right track.
drive_code:
    lda job
    bmi .on_track
    lda #18
    sta job_track
    lda #0
    sta job_track + 1
    lda #0xE0
    sta job
.until_done:
    lda job
    bmi .until_done
    sei
    lda #0x08
    sta serial
    ldy #0
.byte:
    lda data,y
    eor #0xFF
    sta bits
.until_call:
    bit serial
    bpl .until_call
.until_start:
    bit serial
    bmi .until_start
    ldx #4
.pair:
    lda #0
    asl bits
    rol
    asl bits
    bcc .clock_high
    ora #4
.clock_high:
    asl
    sta serial
    dex
    bne .pair
    iny
    bne .byte
    ldx #20
.hold:
    dex
    bne .hold
    stx serial
    rts

.on_track:
    lda #hi(data)
    sta buffer + 1
    jsr 0xF50A
.read:
    bvc .read
    clv
    lda head
    sta (buffer),y
    iny
    bne .read
    ldy #0xBA
.rest:
    bvc .rest
    clv
    lda head
    sta 0x0100,y
    iny
    bne .rest
    jsr 0xF8E0
    jmp 0xF418
drive_code_end:
