; What the two games share: their start and end, the keys, the AdLib and the file of records. It goes first.
; A game defines `main`, `looks`, `record_name`, `record` and `RECORD_SIZE`.
; Each routine keeps the registers that it does not return a value in.

#include "rules.asm"

VARIABLES = 0x6000
VARIABLES_SIZE = 0x9000

KEY_ESCAPE = 0x01
KEY_BACKSPACE = 0x0E
KEY_Q = 0x10
KEY_R = 0x13
KEY_ENTER = 0x1C
KEY_CTRL = 0x1D
KEY_SPACE = 0x39
KEY_UP = 0x48
KEY_LEFT = 0x4B
KEY_RIGHT = 0x4D
KEY_DOWN = 0x50
RELEASED = 0x80
; In frames.
REPEAT_DELAY = 15
REPEAT_PERIOD = 7

ADLIB = 0x388
VGA_STATUS = 0x3DA
IN_RETRACE = 0x08

; A note is its octave and the AdLib's frequency number. A tune is notes, and then a zero.
DO = 345
RE = 387
MI = 435
FA = 460
SOL = 517
LA = 580
#ruledef {
    note {pitch: u10},{octave: u3},{frames: u8} => frames @ $le(0b001 @ octave @ pitch)
}

#bankdef variables { addr = VARIABLES, size = VARIABLES_SIZE }
#bankdef program { addr = 0x100, size = VARIABLES - 0x100, outp = 0 }

#bank variables
old_keyboard: #res 4
key_queue: #res 256
keys_in: #res 1
keys_out: #res 1
held_key: #res 1
held_frames: #res 2
tune: #res 2
note_frames: #res 1

#bank program
        mov di,VARIABLES
        mov cx,VARIABLES_SIZE
        mov al,0
        rep stosb
        call load_record
        mov ax,0x3509
        int 0x21
        mov [old_keyboard],bx
        mov ax,es
        mov [old_keyboard+2],ax
        mov ax,0x2509
        mov dx,keyboard_interrupt
        int 0x21
        mov si,bell
.voice: lodsw
        call write_adlib
        cmp si,bell.end
        jb .voice
        call open_screen
        jmp main

; Registers and their values.
bell:   #d 0x2002, 0x2301, 0x401C, 0x4302, 0x60F5, 0x63F4, 0x8077, 0x83F7, 0xC006
.end:

quit:   mov ax,0x00B0
        call write_adlib
        mov ax,3
        int 0x10
        mov dx,[old_keyboard]
        mov ax,[old_keyboard+2]
        mov ds,ax
        mov ax,0x2509
        int 0x21
        mov ax,0x4C00
        int 0x21

; The BIOS would repeat a held key too late for walking, so the games time that themselves.
keyboard_interrupt:
        pusha
        push ds
        push cs
        pop ds
        in al,0x60
        cmp al,[held_key]
        je .done
        xor al,RELEASED
        js .pressed
        cmp al,[held_key]
        jne .done
        mov byte [held_key],0
        jmp .done
.pressed:
        xor al,RELEASED
        mov [held_key],al
        mov word [held_frames],0
        mov bh,0
        mov bl,[keys_in]
        mov [bx+key_queue],al
        inc byte [keys_in]
.done:  mov al,0x20
        out 0x20,al
        pop ds
        popa
        iret

; Z is clear if a key waits.
peek_key:
        push ax
        mov al,[keys_out]
        cmp al,[keys_in]
        pop ax
        ret

; Returns the next key in AL.
wait_key:
        call peek_key
        jnz .queued
        mov al,[held_key]
        cmp al,0
        je .wait
        cmp word [held_frames],REPEAT_DELAY
        jl .wait
        mov word [held_frames],REPEAT_DELAY - REPEAT_PERIOD
        ret
.wait:  call next_frame
        jmp wait_key
.queued:
        push bx
        mov bh,0
        mov bl,[keys_out]
        mov al,[bx+key_queue]
        inc byte [keys_out]
        pop bx
        ret

; The key that is down will not repeat, so that it cannot act on the next screen too.
stop_repeat:
        mov word [held_frames],-0x8000
        ret

; Sets Z if AL is a key that says "go on".
is_go:  cmp al,KEY_SPACE
        je .done
        cmp al,KEY_ENTER
.done:  ret

wait_go:
        call stop_repeat
.again: call wait_key
        call is_go
        jne .again
        jmp stop_repeat

; For the key in AL, returns 0 to 3 in BX for up, down, left and right. Z is clear for any other.
direction_of:
        mov bx,3
.next:  cmp al,[bx+.keys]
        je .done
        dec bx
        jns .next
.done:  ret
.keys:  #d8 KEY_UP, KEY_DOWN, KEY_LEFT, KEY_RIGHT

next_frame:
        pusha
        mov dx,VGA_STATUS
.retrace:
        in al,dx
        test al,IN_RETRACE
        jnz .retrace
.picture:
        in al,dx
        test al,IN_RETRACE
        jz .picture
        inc word [held_frames]
        cmp byte [note_frames],0
        je .done
        dec byte [note_frames]
        jnz .done
        mov si,[tune]
        call play
.done:  popa
        ret

; Starts the tune at SI. The last note dies away by itself.
play:   pusha
        lodsb
        mov [note_frames],al
        cmp al,0
        je .done
        mov ax,0x00B0
        call write_adlib
        mov al,0xA0
        mov ah,[si]
        call write_adlib
        mov al,0xB0
        mov ah,[si+1]
        call write_adlib
        add si,2
        mov [tune],si
.done:  popa
        ret

; Writes AH to register AL. The reads give the chip its time.
write_adlib:
        pusha
        mov dx,ADLIB
        out dx,al
        mov cx,6
.address:
        in al,dx
        loop .address
        inc dx
        mov al,ah
        out dx,al
        dec dx
        mov cx,35
.data:  in al,dx
        loop .data
        popa
        ret

; Without a file the record stays zero.
load_record:
        mov ax,0x3D00
        mov dx,record_name
        int 0x21
        mov cl,0x3F
        jnc move_record
        ret

save_record:
        pusha
        mov ah,0x3C
        mov cx,0
        mov dx,record_name
        int 0x21
        jc .done
        mov cl,0x40
        call move_record
.done:  popa
        ret

; Reads or writes the open file AX by DOS function CL, and closes it.
move_record:
        mov bx,ax
        mov ah,cl
        mov cx,RECORD_SIZE
        mov dx,record
        int 0x21
        mov ah,0x3E
        int 0x21
        ret

fanfare:
        note DO,5,8
        note MI,5,8
        note SOL,5,8
        note DO,6,16
        note SOL,5,8
        note DO,6,8
        #d8 0
anthem: note DO,5,12
        note DO,5,12
        note SOL,5,24
        note FA,5,12
        note MI,5,12
        note LA,5,24
        note SOL,5,12
        note LA,5,12
        note DO,6,12
        note RE,6,12
        note MI,6,24
        note RE,6,24
        note DO,6,24
        #d8 0
thud:   note DO,2,1
        #d8 0
chime:  note SOL,5,4
        note RE,6,4
        #d8 0

#include "screen.asm"
#include "art.asm"
