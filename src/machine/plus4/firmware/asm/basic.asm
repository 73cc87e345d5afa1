; BASIC's control flow: the cold start, the prompt, and the way from one statement to the next.

#addr 0x8000
BASIC_COLD:
    jmp cold_start
BASIC_WARM:
    jmp warm_start
    #d8 0
    #d "CBM"

warm_start:
    jsr CLRCHN
    cli                         ; programs come in here too
    jmp NO_ERROR

#addr 0x8019
cold_start:
    ldx #0xFA
    txs
    jsr set_up_basic
    jsr banner
    jsr START_MODULES
    jmp NO_ERROR

#addr 0x802E
set_up_basic:
    jsr restore_basic_vectors
    trap TRAP_COLD
    ldx #ram_routines_end - ram_routines - 1
.copy:
    lda ram_routines,x
    sta CHRGET,x
    dex
    bpl .copy
    rts

#addr 0x80C2
banner:
    jmp print_banner
#addr 0x80C9
    jmp print_banner

#addr 0x8117
restore_basic_vectors:
    ldx #17
.next:
    lda basic_defaults,x
    sta BASIC_VECTORS,x
    dex
    bpl .next
    rts

basic_defaults:
    word ERROR
    word MAIN_LOOP
    word DEFAULT_TOKENISE
    word 0x8B6E                 ; LIST does not go through its two vectors, nor the tokeniser through its second
    word DEFAULT_STATEMENT
    word DEFAULT_OPERAND
    word 0x896A
    word 0x8B88
    word default_user_statement

print_banner:
    jsr PRIMM
    #d "\r QUARTET BASIC V3.5 ", 0x00
    sec
    lda STRINGS_TOP
    sbc PROGRAM
    tax
    lda STRINGS_TOP + 1
    sbc PROGRAM + 1
    jsr print_decimal
    jsr PRIMM
    #d " BYTES FREE\r", 0x00
    trap TRAP_NEW
    rts

; Each reads the byte at (pointer),Y from the RAM under the ROMs.
#ruledef {
    fetcher {pointer: u8} => asm {
        sei
        sta ROM_OFF
        lda ({pointer}),y
        sta ROM_ON
        cli
        rts
    }
}

; Copied to CHRGET.
ram_routines:
    jsr next_text_byte
    nop
    nop
    nop
    ldy #0                      ; CHRGOT
    jsr 0x04A5
    jmp classify
    #res 0x0494 - 0x0481
    sta 0x049C                  ; $0494 takes the pointer's address in A
    fetcher 0
    #d8 0, 0, 0
    fetcher TEXT_POINTER        ; $04A5
    fetcher INDEX
    fetcher 0x24
    fetcher 0x6F
    fetcher 0x5F
    fetcher 0x64
ram_routines_end:

next_text_byte:
    inc TEXT_POINTER
    bne .done
    inc TEXT_POINTER + 1
.done:
    rts

; Blanks are passed. The carry is clear for a digit, and Z is set at the end of a statement.
classify:
    cmp #" "
    beq .blank
    cmp #"0"
    bcs .digit_or_above
    ora #0
    sec
    rts
.digit_or_above:
    cmp #":"
    rts
.blank:
    jmp CHRGET

; Reads a line from the input channel into the buffer, and ends it with a zero. A line that is too long sets the carry.
READ_LINE:
    ldx #0
.next:
    jsr CHRIN
    cmp #13
    beq .end
    sta INPUT_BUFFER,x
    inx
    cpx #89
    bcc .next
    ldx #88
    bcs .close
.end:
    clc
.close:
    lda #0
    sta INPUT_BUFFER,x
    rts

; Where a routine that the interpreter has called returns to.
RETURNED:
    trap TRAP_RETURNED
STEP:
    trap TRAP_STEP
    jmp STEP

execute:
    trap TRAP_EXECUTE
    jmp STEP

#addr 0x866F
say_ready:
    jsr PRIMM
    #d "\rREADY.\r", 0x00
    rts

#addr 0x867E
NO_ERROR:
    ldx #0x80
    #d8 0x2C                    ; BIT passes over the next instruction
    ldx #16                     ; out of memory
RAISE:
    jmp [ERROR_VECTOR]
ERROR:
    trap TRAP_ERROR

#addr 0x8703
READY:
    jmp ready
#addr 0x870F
NEXT_COMMAND:
    jmp [MAIN_VECTOR]
MAIN_LOOP:
    trap TRAP_PROMPT
    jsr READ_LINE
    trap TRAP_NUMBER_LINE
    jsr tokenise
    trap TRAP_COMMAND

ready:
    jsr say_ready
    lda #0x80
    sta MESSAGES
    asl
    sta RUNNING
    jmp NEXT_COMMAND

#addr 0x8953
tokenise:
    jmp [TOKENISE_VECTOR]
DEFAULT_TOKENISE:
    trap TRAP_TOKENISE
    rts

; RUN, of which programs call the first part alone.
#addr 0x8BBC
    nop
    nop
    jsr start_running
    jmp rewind_and_clear

#addr 0x8BCD
    jsr start_running
    jmp INTERPRET
NEXT_STATEMENT:
    jmp [STATEMENT_VECTOR]
DEFAULT_STATEMENT:
    jsr CHRGET
    jmp execute
INTERPRET:
    trap TRAP_INTERPRET
    jmp STEP

; Where the interpreter's loop finds the end of a line. Starters point the text at a program's leading zero, and come here.
#addr 0x8BEA
    jmp INTERPRET

start_running:
    lda #0x80
    sta RUNNING
    asl
    sta MESSAGES
    rts

#addr 0x8C8B
default_user_statement:
    bcs .unknown
    jmp CHRGET
.unknown:
    jmp syntax_error

#addr 0xA7B5
    jsr get_address
SYS_CALL:
    lda #hi(sys_return - 1)
    pha
    lda #lo(sys_return - 1)
    pha
    lda SYS_REGISTERS + 3
    pha
    lda SYS_REGISTERS
    ldx SYS_REGISTERS + 1
    ldy SYS_REGISTERS + 2
    plp
    jmp [LINE_NUMBER]
sys_return:                     ; $A7CF
    php
    sta SYS_REGISTERS
    stx SYS_REGISTERS + 1
    sty SYS_REGISTERS + 2
    pla
    sta SYS_REGISTERS + 3
    rts
