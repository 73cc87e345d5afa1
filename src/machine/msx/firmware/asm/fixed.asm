; What Rust jumps to or reads. A saved state brings its own ROM image, so main.interface fixes these addresses.

#addr 0x3F00
; Passes BC units of time with interrupts still served, then returns to what was interrupted for it.
DELAY:  trap TRAP_DELAY
        pop bc
        ret

#addr 0x3F08
; Older images have KEY_PACE here.
KEY_TIMES:

; BASIC's loop, and the detours from it.
#addr 0x3F10
INTERPRET:
        ei
        trap TRAP_INTERPRET
IDLE:   halt
        jp iscntc
READY:  call H_READ
        jp totext
READ_COMMAND:
        call H_MAIN
        jp pinlin
READ_KEY:
        call chget
        push af
        call iscntc
        pop af
        ret
; Prints what BASIC has queued for a hooked CHPUT.
FLUSH:  push_all
.next:  call NEXT_OUTPUT
        jp c,pop_all
        rst OUTDO
        jr .next

#addr 0x3F40
; The disk ROM comes here when it has taken its memory.
BASIC_START:
        ld sp,KBUF + 300
        call PREPARE_BASIC
START_BASIC:
        trap TRAP_ENTRY
PREPARE_BASIC:
        trap TRAP_ENTRY
        ret

#addr 0x3F60
; CALL MUSIC points H_TIMI here, and keeps what was there in the work area of the serial port that there is not.
DISPLACED_HOOK = 0xFB07
MUSIC_TICK:
        trap TRAP_ENTRY
NEXT_OUTPUT:
        trap TRAP_ENTRY
; A BASIC-kun block's machine code calls this to reach a line.
INLINE_JUMP:
        trap TRAP_ENTRY

; Calls the hook at IX, and sets carry if that takes the statement, which it does by dropping its return address.
OFFER:  call .statement
        scf
        ret
.statement:
        call .hook
        pop bc
        or a
        ret
.hook:  jp (ix)

; The low byte of this address is itself a RET.
#addr 0x3FC9
PLAIN_RETURN:
        ret
