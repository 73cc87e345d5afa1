; The Math-Pack, at its documented addresses. A trap here returns by itself.

#addr 0x268C
DECSUB: trap TRAP_ENTRY
#addr 0x269A
DECADD: trap TRAP_ENTRY
#addr 0x26FA
DECNRM: trap TRAP_ENTRY
#addr 0x273C
DECROU: trap TRAP_ENTRY
#addr 0x27E6
DECMUL: trap TRAP_ENTRY
#addr 0x289F
DECDIV: trap TRAP_ENTRY
#addr 0x2993
COS:    trap TRAP_ENTRY
#addr 0x29AC
SIN:    trap TRAP_ENTRY
#addr 0x29FB
TAN:    trap TRAP_ENTRY
#addr 0x2A14
ATN:    trap TRAP_ENTRY
#addr 0x2A72
LOG:    trap TRAP_ENTRY
#addr 0x2AFF
SQR:    trap TRAP_ENTRY
#addr 0x2B4A
EXP:    trap TRAP_ENTRY
#addr 0x2BDF
RND:    trap TRAP_ENTRY
#addr 0x2C4D
MAF:    ld hl,DAC
MAM:    ld de,ARG
MOV8DH: ld b,8
        jp copy
#addr 0x2C59
MFA:    ld hl,ARG
MFM:    ld de,DAC
        jr MOV8DH
#addr 0x2C67
MMF:    ld de,DAC
MOV8HD: ld b,8
        jp copy_back
XTF:    jp exchange_with_stack
#addr 0x2CC7
PHA:    ld hl,ARG + 8
        jr push_double
PHF:    ld hl,DAC + 8
push_double:
        jp push_eight
#addr 0x2CDC
PPA:    ld hl,ARG
        jr pop_double
PPF:    ld hl,DAC
pop_double:
        jp pop_eight
#addr 0x2E71
SIGN:   trap TRAP_ENTRY
#addr 0x2E82
ABSFN:  trap TRAP_ENTRY
#addr 0x2E8D
NEG:    trap TRAP_ENTRY
#addr 0x2E97
SGN:    trap TRAP_ENTRY
#addr 0x2EB1
PUSHF:  ex de,hl
        ld hl,(DAC + 2)
        ex (sp),hl
        push hl
        ld hl,(DAC)
        ex (sp),hl
        push hl
        ex de,hl
        ret
#addr 0x2EBE
MOVFM:  call MOVRMI
MOVFR:  ld (DAC),bc
        ld (DAC + 2),de
        ret
#addr 0x2ECC
MOVRF:  ld bc,(DAC)
        ld de,(DAC + 2)
        ret
#addr 0x2ED6
MOVRMI: ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ret
MOVRM:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ret
MOVMF:  ld de,DAC
MOVE:   ld b,4
        jr copy_back
VMOVAM: ld de,ARG
MOVVFM: ex de,hl
VMOVE:  ld a,(VALTYP)
        ld b,a
copy_back:
        ex de,hl
        call copy
        ex de,hl
        ret
#addr 0x2F05
VMOVFA: ld hl,ARG
VMOVFM: call accumulator
        jr MOVVFM
VMOVAF: ld hl,ARG
VMOVMF: call accumulator
        jr VMOVE
#addr 0x2F21
FCOMP:  trap TRAP_ENTRY
#addr 0x2F4D
ICOMP:  trap TRAP_ENTRY
#addr 0x2F5C
XDCOMP: trap TRAP_ENTRY
#addr 0x2F8A
FRCINT: trap TRAP_ENTRY
#addr 0x2F99
MAKINT: ld (DAC + 2),hl
        ld a,2
        ld (VALTYP),a
        ret
#addr 0x2FB2
FRCSNG: trap TRAP_ENTRY
#addr 0x303A
FRCDBL: trap TRAP_ENTRY
#addr 0x30BE
FIXER:  trap TRAP_ENTRY
#addr 0x30CF
INT:    trap TRAP_ENTRY
#addr 0x314A
UMULT:  trap TRAP_ENTRY
#addr 0x3167
ISUB:   trap TRAP_ENTRY
#addr 0x3172
IADD:   trap TRAP_ENTRY
#addr 0x3193
IMULT:  trap TRAP_ENTRY
#addr 0x31E6
IDIV:   trap TRAP_ENTRY
#addr 0x323A
IMOD:   trap TRAP_ENTRY
; Takes the text pointer from the stack.
#addr 0x3297
USR_RETURN:
        pop hl
        ret
#addr 0x3299
FIN:    trap TRAP_ENTRY
#addr 0x3412
LINPRT: trap TRAP_ENTRY
#addr 0x3425
FOUT:   xor a
PUFOUT: trap TRAP_ENTRY
#addr 0x371A
FOUTB:  trap TRAP_ENTRY
#addr 0x371E
FOUTO:  trap TRAP_ENTRY
#addr 0x3722
FOUTH:  trap TRAP_ENTRY
#addr 0x37C8
SGNEXP: trap TRAP_ENTRY
#addr 0x37D7
DBLEXP: trap TRAP_ENTRY
; A game that has left the address of the sprite patterns on its stack returns to here, and the original comes back.
#addr 0x3800
        ret
#addr 0x383F
INTEXP: trap TRAP_ENTRY

; Points DE at the value in DAC.
accumulator:
        ld de,DAC
        ld a,(VALTYP)
        cp 2
        ret nz
        inc de
        inc de
        ret

; B bytes from HL to DE.
copy:   ld a,(hl)
        ld (de),a
        inc hl
        inc de
        djnz copy
        ret

; The eight bytes before HL go under the return address, and come back from there to HL.
push_eight:
        ld b,4
.word:  dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        ex de,hl
        ex (sp),hl
        push hl
        ex de,hl
        djnz .word
        ret
pop_eight:
        ld b,4
.word:  ex de,hl
        pop hl
        ex (sp),hl
        ex de,hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        djnz .word
        ret

exchange_with_stack:
        push bc
        ld hl,4
        add hl,sp
        ld de,DAC
        ld b,8
.byte:  ld a,(de)
        ld c,(hl)
        ld (hl),a
        ld a,c
        ld (de),a
        inc hl
        inc de
        djnz .byte
        pop bc
        ret
