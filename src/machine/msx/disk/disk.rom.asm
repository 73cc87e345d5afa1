; The built-in disk ROM: the driver's entries, the boot sequence, the BDOS's console and MSX-DOS's command loop.

#include "/src/cpu/z80/rules.asm"
#include "/src/machine/msx/firmware/asm/work_area.asm"
#include "system_area.asm"

; Trap numbers count within this ROM, and never change their meaning.
TRAP_UNSUPPORTED = 0x00
TRAP_DSKIO       = 0x01
TRAP_GETDPB      = 0x02
TRAP_DSKFMT      = 0x03
TRAP_INSTALL     = 0x04
TRAP_LOAD_BOOT   = 0x05
TRAP_PAGE_IN_RAM = 0x06
TRAP_BASIC       = 0x07
TRAP_BDOS        = 0x08
TRAP_PEEK        = 0x09
TRAP_LINE_BEGIN  = 0x0A
TRAP_LINE_KEY    = 0x0B
TRAP_NEXT_OUTPUT = 0x0C
TRAP_DOS_BEGIN   = 0x0D
TRAP_SHELL_STEP  = 0x0E
TRAP_BDOS_2      = 0x0F
TRAP_KEY         = 0x10

; What TRAP_SHELL_STEP wants done, once its output is printed.
STEP_AGAIN   = 0
STEP_LINE    = 1
STEP_KEY     = 2
STEP_PROGRAM = 3
STEP_BASIC   = 4
STEP_SCREEN  = 5

BOOT_SECTOR = 0xC000
BOOT_CODE   = 0xC01E
BOOT_STACK  = 0xC200
PROGRAM     = 0x0100

bios_calslt = 0x001C
bios_callf  = 0x0030
bios_initxt = 0x006C
bios_chsns  = 0x009C
bios_chget  = 0x009F
bios_chput  = 0x00A2
bios_lptout = 0x00A5
control_c   = 0x03
end_of_file = 0x1A

#bankdef rom { addr = 0x4000, size = 0x4000, outp = 0, fill = true }
FILL = 0xEDFE00 + TRAP_UNSUPPORTED

        #d "AB"
        dw init
        #d 0`96
        jp dskio
        jp dskchg
        jp getdpb
        jp choice
        jp dskfmt
        jp nothing              ; Stop this drive's motor.
        jp start_basic
        scf
        jp nothing              ; Format, asking the user how.
        jp nothing              ; Stop every motor.
        nop
        jp own_slot
        ld hl,(DOSHIM)
        ret

#addr ENTER_BDOS
        jp bdos
        jp dskio
        jp shell
        di
        ld sp,BOOT_STACK
        trap TRAP_PAGE_IN_RAM
        jp start_dos

dskio:  trap TRAP_DSKIO
        ei
nothing:
        ret

; The drive cannot tell whether its disk was changed, so the parameter block is always read again.
dskchg: call getdpb
        ld b,0
        ret

getdpb: trap TRAP_GETDPB
        ret

choice: ld hl,0
        ret

dskfmt: trap TRAP_DSKFMT
        ret

own_slot:
        ld a,(MASTER)
        ret

; The boot waits until every slot has had its turn. A loader may have left a cartridge's image in RAM, and restarted.
init:   ld hl,.hook
        ld de,H_RUNC
        ld bc,.end - .hook
        ldir
        ld (H_RUNC + 1),a
        ret
.hook:  rst bios_callf
        #d8 0
        dw boot
.end:

; The boot sector is called twice: with carry clear under the BIOS, and with carry set under 64K of RAM.
boot:   ld sp,BOOT_STACK
        trap TRAP_INSTALL       ; Sets carry if a cartridge goes before the disk.
        jr c,start_basic
        ld ix,bios_initxt
        call bios
        trap TRAP_LOAD_BOOT
        call nz,call_boot_code
        di
        trap TRAP_PAGE_IN_RAM
        trap TRAP_LOAD_BOOT
        jr c,start_dos
        scf
        call nz,call_boot_code
start_basic:
        di
        trap TRAP_BASIC

call_boot_code:
        ld hl,DISKVE
        ld de,SETROM
        ld a,0
        jp BOOT_CODE

start_dos:
        di
        trap TRAP_DOS_BEGIN
shell:  trap TRAP_SHELL_STEP    ; It also resets the stack.
        push af
        call print_output
        pop af
        cp STEP_BASIC
        jr z,start_basic
        cp STEP_PROGRAM
        jr z,.program
        ld hl,shell
        push hl
        cp STEP_KEY
        jp z,key_or_break
        ld de,COMMAND_LINE
        cp STEP_LINE
        jp z,read_line
        ld ix,bios_initxt
        cp STEP_SCREEN
        jr z,bios
        ret
.program:
        ld hl,0
        push hl
        ld hl,PROGRAM
        push hl
        jp SETRAM

; Calls the main ROM's routine IX.
bios:   ld iy,(EXPTBL - 1)
        call bios_calslt
        ei
        ret

bdos:   ld a,c
        cp (.table_end - .table) / 2
        jr c,.console
        trap TRAP_BDOS
        call print_output
        ei
        ret
.console:
        ld hl,.table
        ld b,0
        add hl,bc
        add hl,bc
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ld a,e
        call .call
        ld b,0
        ld h,b
        ld l,a
        ret
.call:  jp (hl)
.table:
        dw terminate
        dw key_echoed
        dw print
        dw auxiliary
        dw nothing
        dw printer
        dw direct
        dw key
        dw key_or_break
        dw print_string
        dw read_line
        dw key_status
.table_end:

; Under MSX-DOS, address 0 holds a jump back to the command interpreter.
terminate:
        ld a,(0)
        cp 0xC3
        jp z,0
        jp start_basic

auxiliary:
        ld a,end_of_file
        ret

printer:
        ld ix,bios_lptout
        jr bios

key_echoed:
        call key_or_break
print:  ld ix,bios_chput
        jr bios

direct: cp 0xFF
        jr nz,print
        call key_status
        ret z
key:    ld ix,bios_chget
        jr bios

key_or_break:
        call key
        cp control_c
        jr z,terminate
        ret

key_status:
        ld ix,bios_chsns
        call bios
        ld a,0
        ret z
        dec a
        ret

print_string:
        trap TRAP_PEEK
        cp "$"
        ret z
        call print
        inc de
        jr print_string

read_line:
        trap TRAP_LINE_BEGIN
.next:  call key_or_break
        trap TRAP_LINE_KEY
        call print_output
        jr nc,.next
        ret

; Prints what the emulator has queued, and changes no register that the BDOS returns.
print_output:
        push af
        push ix
        push iy
.next:  trap TRAP_NEXT_OUTPUT
        jr nc,.done
        call print
        jr .next
.done:  pop iy
        pop ix
        pop af
        ret

; Utilities call the original's inner routine that makes E the default drive.
#addr 0x50D5
        ld a,e
        ld (DEFAULT_DRIVE),a
        ret

; MSX-DOS 2's calls. One that has to wait leaves the registers as they were, and is made again.
#addr ENTER_BDOS_2
bdos_2: trap TRAP_BDOS_2
        call print_output
        ei
        ret

AWAIT_KEY:
        call print_output
        push af
        call key
        trap TRAP_KEY
        pop af
CALL_AGAIN:
        call print_output
        ei
        jr bdos_2

; A call of MSX-DOS 1 has found a fault. The program's handler answers in C: ignore it, try again, or abort.
#addr 0x7100
DISK_ERROR:
        push bc
        push de
        push hl
        ld bc,(DISK_FAULT)
        ld a,b
        ld hl,(DISKVE)
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld hl,.answered
        push hl
        ; The handler runs with RAM in this page, and may never come back.
        ld hl,SETROM
        push hl
        push de
        ei
        jp SETRAM
.answered:
        ld a,c
        pop hl
        pop de
        pop bc
        dec a
        jp z,ENTER_BDOS
        jp m,.ignore
        ld c,0
        jp ENTER_BDOS
.ignore:
        ld (DISK_FAULT),a
        jp ENTER_BDOS
