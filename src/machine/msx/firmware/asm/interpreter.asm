; The interpreter's routines that machine code calls, at the original's addresses. A trap here returns by itself.

; Each of these loads E with an error's number, and skips the rest as operands of LD BC.
#ruledef {
    error {number: u8} => 0x1E @ number @ 0x01
}
#addr 0x4055
SYNTAX_ERROR:
        error 2
DIVISION_BY_ZERO:
        error 11
NEXT_WITHOUT_FOR:
        error 1
REDIMENSIONED_ARRAY:
        error 10
UNDEFINED_FUNCTION:
        error 18
RESUME_WITHOUT_ERROR:
        error 22
OVERFLOW:
        error 6
MISSING_OPERAND:
        error 24
TYPE_MISMATCH:
        ld e,13
RAISE_ERROR:
        trap TRAP_ENTRY
#addr 0x409B
WARM_START:
        trap TRAP_ENTRY
#addr 0x411F
PROMPT: trap TRAP_ENTRY
; Asks for a command without saying Ok.
#addr 0x4134
MAIN_LOOP:
        trap TRAP_ENTRY
; Takes the text in BUF for a typed line.
#addr 0x4173
OBEY_LINE:
        trap TRAP_ENTRY
#addr 0x4253
LINKER: trap TRAP_ENTRY
#addr 0x4295
FNDLIN: trap TRAP_ENTRY
#addr 0x42B2
CRUNCH: trap TRAP_ENTRY
#addr 0x4601
NEWSTT: trap TRAP_ENTRY
#addr 0x4666
NEXT_CHARACTER:
        jp chrgtr
#addr 0x4755
        rst CHRGTR
        jp GETINT
#addr 0x475A
FCERR:  trap TRAP_ENTRY
#addr 0x4769
LINGET: trap TRAP_ENTRY
; Ends output to the printer or a file.
#addr 0x4AFF
        xor a
        ld (PRTFLG),a
        ret
#addr 0x4C64
FRMEVL: trap TRAP_ENTRY
; Compiled programs come through here to reach page 0's routines with BASIC switched in.
#addr 0x4D86
CALL_HL:
        jp (hl)
; Makes A the value in DAC.
#addr 0x4FCF
        ld l,a
        ld h,0
        jp MAKINT
#addr 0x520F
GETINT: trap TRAP_ENTRY
#addr 0x521B
        rst CHRGTR
GETBYT: trap TRAP_ENTRY
CONINT: trap TRAP_ENTRY
#addr 0x542F
FRMQNT: trap TRAP_ENTRY
#addr 0x5691
DRAW_TEXT:
        trap TRAP_ENTRY

; These take a point in BC and DE, any other in GXPOS and GYPOS, and the colour in ATRBYT.
#addr 0x57F5
PSET_AT:
        trap TRAP_ENTRY
#addr 0x58BF
        nop
        nop
FILL_BOX_FROM:
        trap TRAP_ENTRY
#addr 0x58FC
LINE_FROM:
        trap TRAP_ENTRY
#addr 0x5912
BOX_FROM:
        trap TRAP_ENTRY
#addr 0x59E3
PAINT_FROM:
        trap TRAP_ENTRY
#addr 0x5B19
CIRCLE_AROUND:
        trap TRAP_ENTRY
#addr 0x5EA4
PTRGET: trap TRAP_ENTRY
#addr 0x629A
RUN_PROGRAM:
        trap TRAP_ENTRY
#addr 0x63E6
BREAK:  trap TRAP_ENTRY
#addr 0x6627
STRINI: trap TRAP_ENTRY
; Makes the string that STRINI began the value in DAC, and takes the text pointer from the stack.
#addr 0x6654
        ld hl,DSCTMP
        ld (DAC + 2),hl
        ld a,3
        ld (VALTYP),a
        pop hl
        ret
#addr 0x6678
STROUT: trap TRAP_ENTRY
#addr 0x67D0
FRESTR: trap TRAP_ENTRY
FREFAC: trap TRAP_ENTRY
#addr 0x6C1C
CLSALL: trap TRAP_ENTRY
#addr 0x7323
CRDONZ: trap TRAP_ENTRY
#addr 0x7328
CRDO:   trap TRAP_ENTRY
; Runs the program in memory.
#addr 0x73AC
        call RUN_PROGRAM
        jp NEWSTT

; Restarts BASIC.
#addr 0x7D17
        jp BASIC_START
#addr 0x7D31
        jp BASIC_START

; Runs the BASIC text of the cartridge in page 2. Cartridges that were copied to disk start here.
#addr 0x7E09
        ld hl,(0x8008)
        inc hl
        ld (TXTTAB),hl
        ld a,0xFF
        ld (BASROM),a
        call RUN_PROGRAM
        jp NEWSTT

; One trap for each statement, in the order of their tokens, and the table through which compiled programs find them.
; image.rs writes both, and the traps of the statements that programs call at fixed addresses.
STATEMENTS = 0x7EF0
STATEMENT_TABLE = 0x392E
