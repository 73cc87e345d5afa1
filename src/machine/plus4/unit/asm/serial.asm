; The drive's side of the serial bus. A set bit of SERIAL pulls its line low, or says that it is low.

DATA_IN   = 0x01
DATA_OUT  = 0x02
CLOCK_IN  = 0x04
CLOCK_OUT = 0x08

#ruledef {
    pause {micros: u16} => asm {
        ldx #{micros} * MHZ / 5
        dex
        bne $ - 1
    }
}

; A holds the role.
serve_bus:
    bit SERIAL
    bmi attention
    tax
    bne take_role
    jmp IDLE

attention:
    sei
    ldx #STACK_TOP
    txs
    lda #0x80
    sta UNDER_ATN
    lda #ATN_ANSWERED | DATA_OUT
    sta SERIAL
    lda #0
    sta ATN_PENDING
    lda ATN_FLAG
.until_clock:
    jsr read_lines
    and #CLOCK_IN
    beq .until_clock
.next:
    jsr receive_byte
    trap TRAP_COMMAND
    jmp .next

atn_changed:
    bit SERIAL
    bmi attention
    trap TRAP_ROLE
take_role:
    sei
    ldx #STACK_TOP
    txs
    ldx #0
    stx UNDER_ATN
    tax
    bmi turn_round
    bne listen
let_go:
    lda #ATN_AWAITED
    sta SERIAL
    jmp IDLE

listen:
    lda #ATN_AWAITED | DATA_OUT
    sta SERIAL
.next:
    jsr receive_byte
    trap TRAP_RECEIVE
    jmp .next

; Returns the lines in A, unless ATN has changed.
read_lines:
    lda SERIAL
    eor UNDER_ATN
    bmi atn_changed
    rts

turn_round:
    lda #ATN_AWAITED | CLOCK_OUT
    sta SERIAL
    pause 200
talk:
    lda #ATN_AWAITED
    sta SERIAL
    jsr until_data_high
    trap TRAP_SEND
    cpx #NOTHING_TO_SEND
    beq let_go
    sta SHIFTED
    stx LAST
    bcc .bits
    jsr until_data_low          ; the listener answers the delay that marks the last byte
    jsr until_data_high
.bits:
    ldy #8
.bit:
    lda #ATN_AWAITED | CLOCK_OUT
    sta SERIAL
    pause 40
    lsr SHIFTED
    bcs .one
    ora #DATA_OUT
.one:
    sta SERIAL
    pause 50
    and #!CLOCK_OUT
    sta SERIAL
    pause 110                   ; TED may keep the computer from looking for most of two lines
    dey
    bne .bit
    lda #ATN_AWAITED | CLOCK_OUT
    sta SERIAL
    jsr until_data_low
    pause 100
    lda LAST
    beq talk
    jmp let_go

until_data_high:
    jsr read_lines
    lsr
    bcs until_data_high
    rts

until_data_low:
    jsr read_lines
    lsr
    bcc until_data_low
    rts

; Returns the byte in A and SHIFTED. LAST becomes 0 if it was marked as the last.
receive_byte:
    jsr read_lines
    and #CLOCK_IN
    bne receive_byte
    jsr data_high
    ldx #11 * MHZ
.until_start:
    jsr read_lines
    and #CLOCK_IN
    bne .bits
    dex
    bne .until_start
    stx LAST
    jsr data_low
    pause 60
    jsr data_high
.until_late_start:
    jsr read_lines
    and #CLOCK_IN
    beq .until_late_start
.bits:
    ldx #8
.until_valid:
    lda SERIAL
    eor #DATA_IN
    lsr
    and #CLOCK_IN >> 1
    bne .until_valid
    ror SHIFTED
.until_next:
    lda SERIAL
    eor UNDER_ATN
    bpl .same
    jmp atn_changed
.same:
    and #CLOCK_IN
    beq .until_next
    dex
    bne .until_valid
    jsr data_low
    lda SHIFTED
    rts

data_high:
    lda SERIAL
    and #!DATA_OUT
    sta SERIAL
    rts

data_low:
    lda SERIAL
    ora #DATA_OUT
    sta SERIAL
    rts
