; The ROM at F0000h: the entries of the BIOS, of DOS and of the drivers. The services themselves are traps.
;
; A service that has to wait, or to call the program, resumes at another label here. Entries that IBM's ROM had at
; fixed addresses keep them, since programs jump there.
#include "/src/cpu/x86/rules.asm"

#bankdef rom {
    #addr 0
    #size 0x10000
    #outp 0
    #fill
}

; Saved states hold these numbers, so new ones go at the end.
TRAP_STRAY = 0
TRAP_RESET = 1
TRAP_TICK = 2
TRAP_KEY = 3
TRAP_VIDEO = 4
TRAP_EQUIPMENT = 5
TRAP_MEMORY_SIZE = 6
TRAP_DISK = 7
TRAP_SERIAL = 8
TRAP_SYSTEM = 9
TRAP_WAITED = 10
TRAP_KEYBOARD = 11
TRAP_PRINTER = 12
TRAP_BOOT = 13
TRAP_TIME = 14
TRAP_INVALID = 15
TRAP_OVERRUN = 16
TRAP_DOS = 17
TRAP_TERMINATE = 18
TRAP_STAY = 19
TRAP_ABSOLUTE_READ = 20
TRAP_ABSOLUTE_WRITE = 21
TRAP_FAST_CONSOLE = 22
TRAP_MULTIPLEX = 23
TRAP_DIVIDE = 24
TRAP_BREAK = 25
TRAP_SHELL_START = 26
TRAP_SHELL = 27
TRAP_MOUSE = 28
TRAP_MOUSE_EVENT = 29
TRAP_XMS = 30
TRAP_EMS = 31
TRAP_WINDOW = 32
TRAP_BREAK_KEY = 33
TRAP_CPM = 34
TRAP_DEFERRED = 35
TRAP_PEEKED = 36
TRAP_TAKEN = 37
TRAP_CLOCK = 38
TRAP_CD_STRATEGY = 39
TRAP_CD_INTERRUPT = 40
TRAP_DPMI_INSTALL = 41
TRAP_DPMI_ENTER = 42
TRAP_DPMI_STUB = 43
TRAP_DPMI_BACK = 44
TRAP_DPMI_RETURN = 45
TRAP_DPMI_RECOVER = 46
TRAP_DPMI_SWITCH = 47
TRAP_DPMI_UNHANDLED = 48

FILL = 0x0FFF00

SEGMENT = 0xF000
; firmware/image.rs puts the addresses of the entries here.
ENTRY_TABLE = 0x0C00
PIC = 0x20
SECOND_PIC = 0xA0
END_OF_INTERRUPT = 0x20

; Programs find an expanded memory manager by the name at offset 10 of its vector's segment.
#addr 0x1000
EMS_HEADER:
    #d 0xFFFFFFFF, 0x00C0, 0x00000000, "EMMXXXX0"
EMS:
    trap TRAP_EMS
    iret

; The first five bytes are there to be patched by whoever hooks the driver.
XMS:
    jmp .entry
    nop
    nop
    nop
.entry:
    trap TRAP_XMS
FAR_RETURN:
    retf

WINDOW:
    trap TRAP_WINDOW
    retf

MOUSE:
    trap TRAP_MOUSE
    iret

MOUSE_INTERRUPT:
    push ds
    push es
    pushad
    sti
    trap TRAP_MOUSE_EVENT
    cli
    popad
    pop es
    pop ds
SECOND_PIC_INTERRUPT:
    push ax
    mov al,END_OF_INTERRUPT
    out SECOND_PIC,al
    out PIC,al
    pop ax
    iret

CLOCK_INTERRUPT:
    push ax
    mov al,0x0C
    out 0x70,al
    in al,0x71
    trap TRAP_CLOCK
    pop ax
    jnc SECOND_PIC_INTERRUPT
    int 0x4A
    jmp SECOND_PIC_INTERRUPT

; Vectors 0Ch and 0Dh are both an IRQ and the fault for an offset beyond 64 KiB.
OVERRUN:
    trap TRAP_OVERRUN
    jc PIC_INTERRUPT.done
PIC_INTERRUPT:
    push ax
    mov al,END_OF_INTERRUPT
    out PIC,al
    pop ax
.done:
    iret

INVALID_OPCODE:
    trap TRAP_INVALID
    iret

STOPPED:
    sti
    hlt
    jmp STOPPED

KEYBOARD_WAIT:
    sti
    hlt
    jmpf SEGMENT,KEYBOARD

SYSTEM_WAIT:
    sti
    trap TRAP_WAITED
    jnc SYSTEM_WAIT
    iret

RETRACE_WAIT:
    sti
    push ax
    push dx
    mov dx,0x3DA
.old:
    in al,dx
    test al,8
    jnz .old
.new:
    in al,dx
    test al,8
    jz .new
    pop dx
    pop ax
    iret

DOS_WAIT:
    sti
    int 0x28
    hlt
DOS:
    sti
    trap TRAP_DOS
    iret

; A handler that returns lets the interrupted call start again.
DOS_BREAK:
    int 0x23
    jmp DOS

CPM:
    trap TRAP_CPM
    jmp DOS

TERMINATE:
    trap TRAP_TERMINATE
STAY:
    trap TRAP_STAY
DIVIDE_ERROR:
    trap TRAP_DIVIDE
BREAK:
    trap TRAP_BREAK
    iret
BREAK_KEY:
    trap TRAP_BREAK_KEY
    iret

CRITICAL_ERROR:
    mov al,3
    iret

; These two leave the caller's flags on the stack.
ABSOLUTE_READ:
    sti
    trap TRAP_ABSOLUTE_READ
    retf
ABSOLUTE_WRITE:
    sti
    trap TRAP_ABSOLUTE_WRITE
    retf

FAST_CONSOLE:
    trap TRAP_FAST_CONSOLE
    jnc .done
    push ax
    push bx
    mov ah,0x0E
    mov bx,0x0007
    int 0x10
    pop bx
    pop ax
.done:
    iret

; The console's way through the interrupts that a program has hooked. DOS enters these three as interrupts.
CONSOLE_OUTPUT:
    push ax
.next:
    trap TRAP_DEFERRED
    jnc .done
    int 0x29
    jmp .next
.done:
    pop ax
    iret

CONSOLE_PEEK:
    push ax
    mov ah,0x01
    int 0x16
    trap TRAP_PEEKED
    pop ax
    iret

CONSOLE_TAKE:
    push ax
    mov ah,0x00
    int 0x16
    trap TRAP_TAKEN
    pop ax
    iret

MULTIPLEX:
    trap TRAP_MULTIPLEX
    iret

; COMMAND.COM is a jump to here, by way of the table of entries.
SHELL_START:
    trap TRAP_SHELL_START
SHELL_WAIT:
    sti
    hlt
SHELL:
    sti
    trap TRAP_SHELL
    jmp SHELL

KEY_SERVICE:
    push ax
    in al,0x60
    mov ah,0x4F
    stc
    int 0x15
    jnc .done
    trap TRAP_KEY
    jnc .done
    int 0x1B
.done:
    cli
    mov al,END_OF_INTERRUPT
    out PIC,al
    pop ax
    iret

; VESA's interface for protected mode. Programs copy it, so it works through the card's ports and has no trap.
VESA_TABLE:
    #d $le((.window - VESA_TABLE)`16), $le((.start - VESA_TABLE)`16), $le((.palette - VESA_TABLE)`16), 0x0000
.window:
    flat pushad
    mov al,dl
    flat mov edx,0x3CD
    out dx,al
    flat popad
    flat ret
.start:
    flat pushad
    flat mov esi,edx
    flat mov edx,0x3D4
    mov al,0x0C
    mov ah,ch
    flat out dx,ax
    mov al,0x0D
    mov ah,cl
    flat out dx,ax
    flat mov eax,esi
    flat mov edx,0x3CB
    out dx,al
    test bl,0x80
    jz .done
    flat mov edx,0x3DA
.old:
    in al,dx
    test al,8
    jnz .old
.new:
    in al,dx
    test al,8
    jz .new
.done:
    flat popad
    flat ret
.palette:
    flat pushad
    mov al,dl
    flat mov edx,0x3C8
    out dx,al
    flat mov edx,0x3C9
.colour:
    flat mov al,[es:edi+2]
    out dx,al
    flat mov al,[es:edi+1]
    out dx,al
    flat mov al,[es:edi+0]
    out dx,al
    flat add edi,4
    flat loopw .colour
    jmp .done
VESA_TABLE_END:

; Images from before this routine are given a copy of it, so it lies where they have nothing, and jumps nowhere.
#addr 0x1800
POINTER_RETURN:
    pop ax
    pop ax
    pop ax
    pop ax
    cli
    popad
    pop es
    pop ds
    push ax
    mov al,END_OF_INTERRUPT
    out SECOND_PIC,al
    out PIC,al
    pop ax
    iret

CD_STRATEGY:
    trap TRAP_CD_STRATEGY
    retf
CD_INTERRUPT:
    trap TRAP_CD_INTERRUPT
    retf

; A card that is wired to IRQ 2 reaches the AT on line 9.
REDIRECTED_INTERRUPT:
    push ax
    mov al,END_OF_INTERRUPT
    out SECOND_PIC,al
    pop ax
    int 0x0A
    iret

; CWSDPMI.EXE is a jump to here. Those who run it expect it to stay resident.
DPMI_INSTALL:
    trap TRAP_DPMI_INSTALL
    mov ax,0x3100
    mov dx,6
    int 0x21
; None of these goes on to the next instruction.
DPMI_ENTER:
    trap TRAP_DPMI_ENTER
DPMI_BACK:
    trap TRAP_DPMI_BACK
DPMI_RETURN:
    trap TRAP_DPMI_RETURN
DPMI_RECOVER:
    trap TRAP_DPMI_RECOVER
DPMI_SWITCH:
    trap TRAP_DPMI_SWITCH
DPMI_UNHANDLED:
    trap TRAP_DPMI_UNHANDLED
DPMI_STUBS:
    traps_64 TRAP_DPMI_STUB
    traps_64 TRAP_DPMI_STUB
    traps_64 TRAP_DPMI_STUB
    traps_64 TRAP_DPMI_STUB

#addr 0xE000
    #d "Quartet BIOS, IBM COMPATIBLE", 0x00

#addr 0xE05B
RESET:
    cli
    trap TRAP_RESET

#addr 0xE6F2
BOOT:
    trap TRAP_BOOT
; What INT 15h, function C0h points to: an AT with a second PIC, a clock, and the keyboard intercept.
CONFIGURATION:
    #d 0x0800, 0xFC, 0x01, 0x00, 0x70, 0x40, 0x000000

#addr 0xE739
SERIAL:
    trap TRAP_SERIAL
    iret

#addr 0xE82E
KEYBOARD:
    sti
    trap TRAP_KEYBOARD
    iret

#addr 0xE987
KEY_INTERRUPT:
    jmpf SEGMENT,KEY_SERVICE

#addr 0xEC59
DISK:
    sti
    trap TRAP_DISK
    iret

#addr 0xEFC7
DISKETTE_TABLE:
    #d 0xDF, 0x02, 0x25, 0x02, 0x12, 0x1B, 0xFF, 0x54, 0xF6, 0x0F, 0x08
PRINTER:
    trap TRAP_PRINTER
    iret

#addr 0xF065
VIDEO:
    trap TRAP_VIDEO
    iret

#addr 0xF841
MEMORY_SIZE:
    trap TRAP_MEMORY_SIZE
    iret

#addr 0xF84D
EQUIPMENT:
    trap TRAP_EQUIPMENT
    iret

#addr 0xF859
SYSTEM:
    trap TRAP_SYSTEM
    iret

; The first half of the 8x8 font is put here at power-on.
CGA_FONT = 0xFA6E

#addr 0xFE6E
TIME:
    sti
    trap TRAP_TIME
    iret

#addr 0xFEA5
TIMER_INTERRUPT:
    sti
    push ds
    push ax
    push dx
    mov ax,0x40
    mov ds,ax
    trap TRAP_TICK
    int 0x1C
    cli
    mov al,END_OF_INTERRUPT
    out PIC,al
    pop dx
    pop ax
    pop ds
    iret

#addr 0xFF53
RETURN:
    iret

#addr 0xFFF0
    jmpf SEGMENT,RESET
    #d "01/01/95", 0x00, 0xFC, 0x00
