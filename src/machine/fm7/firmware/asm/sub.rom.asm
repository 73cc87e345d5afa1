; The sub-system's monitor. The commands' work is done by the Rust in monitor/; the font is filled in from there too.
#include "board.asm"
#bankdef rom { addr = 0xD800, size = 0x2800, outp = 0, fill = true }

; Saved states hold ROM images, so a number never changes its meaning.
TRAP_RESET   = 0x00
TRAP_IDLE    = 0x01
TRAP_COMMAND = 0x02
TRAP_WORK    = 0x03
TRAP_TICK    = 0x04
TRAP_KEY     = 0x05
TRAP_ROUTINE = 0x06

CHARACTERS   = 0xC000
ATTRIBUTES   = 0xC7D0
STACK        = 0xD000
ABORT        = 0xD000
TYPE_AHEAD   = 0xD003
KEY_COUNT    = 0xD004
KEY_READ     = 0xD005
KEY_WRITE    = 0xD007
EVENTS       = 0xD009
TIMER_CONTROL = 0xD00B
CLOCK        = 0xD00C
ALARM        = 0xD010
COUNTDOWN    = 0xD014
RELOAD       = 0xD018
VRAM_OFFSET  = 0xD01F
PF_STRINGS   = 0xD2C0
KEY_BUFFER   = 0xD360
SHARED       = 0xD380

CANCEL_PORT  = 0xD402
DISPLAY_PORT = 0xD408
VRAM_PORT    = 0xD409
BUSY_PORT    = 0xD40A

TEST         = 0x3F
TEST_STEPS   = SHARED + 11
STEP_END     = 0x90
STEP_COPY    = 0x91
STEP_JUMP    = 0x92
STEP_CALL    = 0x93
BAD_COMMAND  = 0x46

FONT = 0xD800

#addr 0xE000
reset:
    lds #STACK
    lda #ABORT >> 8
    tfr a,dp
    trap TRAP_RESET
    tst DISPLAY_PORT
next_command:
    clr SHARED + SHARED_COMMAND
    sta VRAM_PORT               ; in case a TEST left the flag set
ready:
    lds #STACK
    andcc #0xFF ^ (CC_I | CC_F)
    tst BUSY_PORT
.idle:
    trap TRAP_IDLE              ; blinks the cursor, reports events, and waits for the main CPU's next move
    lda SHARED + SHARED_COMMAND
    bne .command
    lda SHARED + SHARED_STATUS
    bpl .idle
    anda #0xFF ^ READY_REQUEST
    sta SHARED + SHARED_STATUS
    bra ready
.command:
    sta BUSY_PORT
    clr SHARED + SHARED_STATUS
    clr <ABORT
    trap TRAP_COMMAND
    cmpa #TEST
    beq .test
.work:
    trap TRAP_WORK              ; spends the command's time or waits for keys, between interrupts; Z when done
    bne .work
    bra next_command
.test:
    lbra test

; Programs look a command's routine up here and call it, with its parameters in shared RAM. Each group of commands has its
; first and last code, and the address of its list.
#addr 0xE077
    #d 0x01, 0x0D, console_routines`16
    #d 0x15, 0x20, graphic_routines`16
    #d 0x29, 0x2C, key_routines`16
    #d 0x3D, 0x3F, timer_routines`16

console_routines:
    #d16 init, erase, put, get, get_more, get_characters, put_characters
    #d16 get_cells, put_cells, get_cursor, tab_set, console_control, erase_2
graphic_routines:
    #d16 line, chain, point, paint, symbol, change_colour, get_dots
    #d16 put_dots, get_planes, put_planes, graphic_cursor, character_line
key_routines:
    #d16 inkey, define_pf, get_pf, interrupt_control
timer_routines:
    #d16 set_timer, read_timer, test

#ruledef {
    command {code: u8} => asm {
        lda #{code}
        jmp run_routine
    }
}

init:              command 0x01
erase:             command 0x02
put:               command 0x03
get:               command 0x04
get_more:          command 0x05
get_characters:    command 0x06
put_characters:    command 0x07
get_cells:         command 0x08
put_cells:         command 0x09
get_cursor:        command 0x0A
tab_set:           command 0x0B
console_control:   command 0x0C
erase_2:           command 0x0D
line:              command 0x15
chain:             command 0x16
point:             command 0x17
paint:             command 0x18
symbol:            command 0x19
change_colour:     command 0x1A
get_dots:          command 0x1B
put_dots:          command 0x1C
get_planes:        command 0x1D
put_planes:        command 0x1E
graphic_cursor:    command 0x1F
character_line:    command 0x20
inkey:             command 0x29
define_pf:         command 0x2A
get_pf:            command 0x2B
interrupt_control: command 0x2C
set_timer:         command 0x3D
read_timer:        command 0x3E

run_routine:
    trap TRAP_ROUTINE           ; as TRAP_COMMAND, for the command in A
.work:
    trap TRAP_WORK
    bne .work
    rts

; The keyword is not checked, as on the FM-7. Called code may change any register.
test:
    ldu #TEST_STEPS
.step:
    lda ,u+
    cmpa #STEP_END
    beq .end
    cmpa #STEP_COPY
    beq .copy
    cmpa #STEP_CALL
    beq .call
    cmpa #STEP_JUMP
    bne .unknown
    ldu ,u
    bra .step
.call:
    ldx ,u++
    pshs u,dp
    jsr ,x
    puls u,dp
    bra .step
.copy:
    pulu x,y
    ldd ,u++
    beq .step
    pshs u
    tfr y,u
    tfr d,y
.byte:
    lda ,x+
    sta ,u+
    leay -1,y
    bne .byte
    puls u
    bra .step
.unknown:
    lda #BAD_COMMAND
    sta SHARED + SHARED_STATUS
.end:
    lbra next_command

tick:
    trap TRAP_TICK
    rti

key:
    trap TRAP_KEY
    rti

cancel:
    tst CANCEL_PORT
    lda #0xFF
    sta ABORT
ignore:
    rti

; Inner routines that games' own sub-CPU programs call.

; The dot in column X of line Y: U is its byte in the blue plane, and B its bit.
#addr 0xE3DC
dot_address:
    pshs a,x
    tfr y,d
    lda #80
    mul
    tfr d,u
    tfr x,d
    lsra
    rorb
    lsra
    rorb
    lsra
    rorb
    leau d,u
    ldb 2,s
    andb #7
    ldx #.bits
    ldb b,x
    puls a,x,pc
.bits:
    #d8 0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01

; Called from TEST, the original's changes nothing but A.
#addr 0xEDE3
    clra
    rts

#addr 0xFFF0
#d16 ignore, ignore, ignore, key, cancel, ignore, tick, reset
