; Reset, the routines that set the KERNAL up, and the way into the monitor.

#addr 0xF2A4
cold_reset:
    ldx #0xFF
    sei
    txs
    cld
    jsr init_io
    jsr find_modules
    jsr init_ram
    jsr restore_vectors
    jsr init_editor
    cli
    jmp BASIC_COLD

#addr 0xF2CE
restore_vectors:
    ldx #lo(default_vectors)
    ldy #hi(default_vectors)
    clc
copy_vectors:                   ; from the table at X and Y, or with the carry set, to it
    jmp exchange_vectors

#addr 0xF2EB
default_vectors:
    word DEFAULT_TICK
    word DEFAULT_IRQ
    word DEFAULT_BRK
    word DEFAULT_OPEN
    word DEFAULT_CLOSE
    word DEFAULT_CHKIN
    word DEFAULT_CHKOUT
    word DEFAULT_CLRCHN
    word DEFAULT_CHRIN
    word DEFAULT_CHROUT
    word DEFAULT_STOP
    word DEFAULT_GETIN
    word DEFAULT_CLALL
    word DEFAULT_BRK
    word DEFAULT_LOAD
    word DEFAULT_SAVE

#addr 0xF30B
init_io:
    lda #0x0F                   ; loaders read these two operands to learn how the port is wired
    sta PORT_DIRECTION
    lda #0x08
    sta PORT
    trap TRAP_IOINIT
    rts

#addr 0xF352
init_ram:
    trap TRAP_RAMTAS
    ldx #7
.stub:
    lda RESET,x                 ; reset leaves the ROM off if it was, so the RAM beneath needs a way back
    sta RESET,x
    dex
    bpl .stub
    ldx #name_fetcher_end - name_fetcher - 1
.fetcher:
    lda name_fetcher,x
    sta NAME_FETCHER,x
    dex
    bpl .fetcher
    jmp mark_warm

; Copied to NAME_FETCHER, where a caller puts its pointer's address into the operand.
name_fetcher:
    php
    sei
    sta ROM_OFF
    lda (0),y
    sta ROM_ON
    plp
    rts
name_fetcher_end:

exchange_vectors:
    stx VECTOR_TABLE
    sty VECTOR_TABLE + 1
    ldy #31
.next:
    bcs .read
    lda (VECTOR_TABLE),y
    sta TICK_VECTOR,y
    bcc .done
.read:
    lda TICK_VECTOR,y
    sta (VECTOR_TABLE),y
.done:
    dey
    bpl .next
    rts

; The end of RAMTAS, which gives the function keys their first texts.
#addr 0xF397
    trap TRAP_RESET_KEYS
    ldx #0xFF
    jmp mark_warm

#addr 0xF3B5
mark_warm:
    lda #0xA5
    sta WARM_MARK
    lda #0x04
    sta FONT_SELECT
    lda #0x18
    sta SPLIT_MATRIX
    rts

#addr 0xF40C
set_name:
    sta NAME_LENGTH
    stx NAME_POINTER
    sty NAME_POINTER + 1
    rts
set_file:
    sta FILE_NUMBER
    stx DEVICE
    sty SECONDARY
    rts
set_messages:
    sta MESSAGES
read_status:
    lda STATUS
    rts
set_timeout:
    sta SERIAL_TIMEOUT
    rts
memory_top:
    bcc .set
    ldx MEMORY_TOP
    ldy MEMORY_TOP + 1
.set:
    stx MEMORY_TOP
    sty MEMORY_TOP + 1
    rts
memory_bottom:
    bcc .set
    ldx MEMORY_BOTTOM
    ldy MEMORY_BOTTOM + 1
.set:
    stx MEMORY_BOTTOM
    sty MEMORY_BOTTOM + 1
    rts

#addr 0xF445
MONITOR_ENTRY:
    clc
    bcc enter_monitor
#addr 0xF44C
DEFAULT_BRK:
    sec
enter_monitor:
    trap TRAP_MONITOR           ; the carry says that registers are on the stack
    cli
MONITOR_LOOP:
    jsr READ_LINE
    trap TRAP_MONITOR_LINE
    jmp MONITOR_LOOP

; Prints X (high) and A in hexadecimal and then a blank; A and a blank; a blank; a question mark; or A alone.
#addr 0xFAFF
    pha
    txa
    jsr print_hex
    pla
    jsr print_hex
    lda #" "
    #d8 0x2C                    ; BIT passes over the next instruction
    lda #"?"
    jmp CHROUT
print_hex:
    pha
    lsr
    lsr
    lsr
    lsr
    jsr print_digit
    pla
    and #15
print_digit:
    cmp #10
    bcc .decimal
    adc #6
.decimal:
    adc #"0"
    jmp CHROUT

#addr 0xFB3A
    lda #13
    jmp CHROUT

; Prints the text that follows the call.
#addr 0xFBD8
print_inline:
    pha
    tya
    pha
    txa
    pha
    tsx
    lda 0x0104,x
    sta TEXT_CURSOR
    lda 0x0105,x
    sta TEXT_CURSOR + 1
.next:
    inc TEXT_CURSOR
    bne .read
    inc TEXT_CURSOR + 1
.read:
    ldy #0
    lda (TEXT_CURSOR),y
    beq .done
    jsr CHROUT
    jmp .next
.done:
    tsx
    lda TEXT_CURSOR
    sta 0x0104,x
    lda TEXT_CURSOR + 1
    sta 0x0105,x
    pla
    tax
    pla
    tay
    pla
    rts
