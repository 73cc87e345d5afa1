; The two raster interrupts of each frame: one where a split screen's text begins, and the tick below the picture.

SPLIT_LINE  = 0xA1
TICK_LINE   = 0xCC
RASTER_FLAG = 0x02

#addr 0xCE00
dispatch_interrupt:
    tsx
    lda 0x0104,x
    and #0x10
    bne .break
    jmp [IRQ_VECTOR]
.break:
    jmp [BRK_VECTOR]

#addr 0xCE0E
DEFAULT_IRQ:
    lda #RASTER_FLAG
    bit TED_FLAGS
    beq leave
    sta TED_FLAGS
    bit TED_COMPARE             ; bit 6 tells the two lines apart
    bvc .split
    jsr show_bitmap
    jmp [TICK_VECTOR]
.split:
    bit GRAPHIC_MODE
    bvc .plain
    jsr show_text
.plain:
    lda #TICK_LINE
    sta TED_COMPARE
leave:
    jmp IRQ_EXIT_TO_BANK

#addr 0xCE42
DEFAULT_TICK:
    jsr count_frame
    jsr count_sound
    jsr SCAN_KEYS
    lda #SPLIT_LINE
    sta TED_COMPARE
    jmp IRQ_EXIT_TO_BANK

; mod.rs makes this 0 for NTSC.
PAL_PERIOD:
    #d8 4

; Row 20's attributes are fetched on the line above it, which stalls the CPU until the last of the bitmap is out.
show_text:
    lda #hi(ATTRIBUTES)
    sta TED_MATRIX
    lda TED_CONTROL_1
    and #0xDF
    tax
    lda TED_CONTROL_2
    and #0xEF
    sta SCRATCH
    lda TED_BITMAP
    ora FONT_SELECT
    tay
    lda #SPLIT_LINE + 1
.wait:
    cmp TED_RASTER
    bcs .wait
    stx TED_CONTROL_1
    sty TED_BITMAP
    lda SCRATCH
    sta TED_CONTROL_2
    rts

show_bitmap:
    bit GRAPHIC_MODE
    bvc .done
    bpl .high_resolution
    lda TED_CONTROL_2
    ora #0x10
    sta TED_CONTROL_2
.high_resolution:
    lda TED_CONTROL_1
    ora #0x20
    sta TED_CONTROL_1
    lda TED_BITMAP
    and #0xFB
    sta TED_BITMAP
    lda SPLIT_MATRIX
    sta TED_MATRIX
.done:
    rts

#addr 0xCECD
count_sound:
    jmp silence_finished_voices

#addr 0xCEF0
update_clock:
    inc JIFFIES + 2
    bne .check_day
    inc JIFFIES + 1
    bne .check_day
    inc JIFFIES
.check_day:
    lda JIFFIES + 2
    cmp #0x01
    lda JIFFIES + 1
    sbc #0x1A
    lda JIFFIES
    sbc #0x4F
    bcc .stop_key
    lda #0
    sta JIFFIES
    sta JIFFIES + 1
    sta JIFFIES + 2
.stop_key:
    lda #0x7F
    jsr READ_KEYS
    sta STOP_KEY
    rts

#addr 0xCF26
read_clock:
    sei
    lda JIFFIES + 2
    ldx JIFFIES + 1
    ldy JIFFIES
set_clock:
    sei
    sta JIFFIES + 2
    stx JIFFIES + 1
    sty JIFFIES
    cli
    rts

silence_finished_voices:
    ldx #1
.voice:
    lda SOUND_TIME,x
    ora SOUND_TIME + 2,x
    beq .next
    inc SOUND_TIME,x
    bne .next
    inc SOUND_TIME + 2,x
    bne .next
    lda TED_SOUND
    and .silence,x
    sta TED_SOUND
.next:
    dex
    bpl .voice
    rts
.silence:
    #d8 0xEF, 0x9F

; Passes the cycles that a trap has put on the stack. Interrupts are served meanwhile.
SPEND:
    trap TRAP_SPEND

; Handlers of a program's own call this, then `count_sound` and the key scan.
#addr 0xCFBF
count_frame:
    lda PAL_PERIOD
    beq .once
    dec PAL_FRAMES              ; at 50 Hz, five frames are six jiffies
    bpl .once
    sta PAL_FRAMES
    jsr update_clock
.once:
    jmp update_clock
